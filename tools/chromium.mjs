import { require } from 'tsx/cjs/api';

/** @type {typeof import('../e2e/support/chromium')} */
const { findChromium } = require('../e2e/support/chromium.ts', import.meta.url);

/**
 * Playwright's launch options for the Chromium that the browser tests use, kept from calling home.
 * @returns {{ executablePath: string, args: string[] }}
 */
export function chromiumOptions() {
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
