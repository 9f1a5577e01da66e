import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const HOW_TO_GET =
  'Install it (apt-get install chromium, or brew install chromium), or set CHROMIUM_PATH to a Chromium or Chrome program.';

export function findChromium(env = process.env): string {
  const given = env['CHROMIUM_PATH']?.trim();
  if (given && !existsSync(given))
    throw new Error(`CHROMIUM_PATH is "${given}", where there is no file. ${HOW_TO_GET}`);
  const folders = env['PATH']?.split(delimiter) ?? [];
  const found = given || NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`The browser tests need Chromium, and there is none on PATH. ${HOW_TO_GET}`);
  return found;
}

/** Playwright's launch options for that Chromium, kept from calling home. */
export function chromiumOptions(): { executablePath: string; args: string[] } {
  return {
    executablePath: findChromium(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
    ],
  };
}
