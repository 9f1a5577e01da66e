import config from './playwright.config';

/** The demo, on the server that tools/e2e-python.mjs has started. */
export default {
  ...config,
  testMatch: '*.python.ts',
  webServer: [config.webServer ?? []]
    .flat()
    .map((demo) => ({ ...demo, env: { ...demo.env, LANGGRAPH_API_URL: process.env['AGENT_URL'] ?? '' } })),
};
