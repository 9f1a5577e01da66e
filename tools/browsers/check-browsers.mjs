// npm run e2e:browsers -- [firefox] [webkit]. With KIT_URL it uses that page, and else builds and hosts e2e/page.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { firefox, webkit } from './drivers.mjs';
import { journey } from './journey.mjs';
import { hostKitPage } from './kit-page.mjs';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const BROWSERS = { firefox, webkit };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BROWSERS);
const folder = mkdtempSync(join(tmpdir(), 'check-browsers-'));
const file = { path: join(folder, 'pixel.png'), base64: PIXEL };
writeFileSync(file.path, PIXEL, 'base64');

/** @type {(url: string) => Promise<void>} A failure in one browser does not hide the other's. */
async function visit(url) {
  for (const name of names) {
    let driver;
    try {
      if (name !== 'firefox' && name !== 'webkit') throw new Error('The browsers are firefox and webkit.');
      driver = await BROWSERS[name]();
      await journey(driver, url, file);
      console.log(`${name}: streamed, approved, attached, and reloaded with a draft.`);
    } catch (error) {
      console.error(`${name}:`, error);
      process.exitCode = 1;
    } finally {
      await driver?.close();
    }
  }
}

try {
  await (process.env['KIT_URL'] ? visit(process.env['KIT_URL']) : hostKitPage(false, visit));
} finally {
  rmSync(folder, { recursive: true });
}
