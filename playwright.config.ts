import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './e2e/support/chromium';

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  // Most of a test is waiting for the scripted model.
  workers: 3,
  timeout: 150_000,
  expect: { timeout: 30_000 },
  forbidOnly: !!process.env['CI'],
  reporter: 'list',
  use: {
    baseURL: process.env['DEMO_URL'],
    screenshot: 'only-on-failure',
    timezoneId: 'Europe/Oslo',
    launchOptions: chromiumOptions(),
  },
  // Playwright puts the named group of each `wait` into the environment, where the workers read it.
  webServer: [
    ...unlessRunning('DEMO_URL', {
      // Live reload would refresh the page after an outage, and hide whether the stream recovers by itself.
      command: 'node tools/demo/start-demo.mjs --no-watch --no-live-reload --no-hmr',
      env: { PORT: '0', LANGGRAPH_API_URL: '', DEMO_MODEL: '' },
      wait: { stdout: /The demo is at (?<demo_url>\S+)/ },
    }),
    ...unlessRunning('KIT_URL', {
      command: 'node tools/browsers/serve-kit-page.mjs',
      wait: { stdout: /The page is at (?<kit_url>\S+)/ },
    }),
    ...unlessRunning('AG_UI_PAGE_URL', {
      command: 'node tools/browsers/serve-kit-page.mjs --ag-ui',
      wait: { stdout: /The page is at (?<ag_ui_page_url>\S+)/ },
    }),
    ...unlessRunning('COPILOT_URL', {
      command: 'node tools/browsers/serve-copilot-page.mjs',
      wait: { stdout: /The page is at (?<copilot_url>\S+)/ },
    }),
  ],
});

function unlessRunning<Server>(variable: string, server: Server): Server[] {
  const gracefulShutdown = { signal: 'SIGINT', timeout: 15_000 } as const;
  return process.env[variable] ? [] : [{ ...server, timeout: 300_000, gracefulShutdown }];
}
