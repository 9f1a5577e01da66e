// Production builds in Chromium. An argument runs the rows whose name holds it. Fails if a target is missed.
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../tools/browsers/chromium.mjs';
import { runRaces } from './page/races.mjs';
import { runRows } from './page/rows.mjs';

const only = process.argv[2] ?? '';
const browser = await chromium.launch(chromiumOptions());
try {
  await runRaces(browser, only);
  console.log();
  await runRows(browser, only);
} finally {
  await browser.close();
}
