import config from './playwright.config';

/** The demo and the copilot's page, on the server that tools/python/e2e-python.mjs has started. */
export default {
  ...config,
  testMatch: '*.python.ts',
  webServer: [config.webServer ?? []]
    .flat()
    .filter(({ command }) => !command.includes('serve-kit-page'))
    .map((demo) => ({ ...demo, env: { ...demo.env, LANGGRAPH_API_URL: process.env['AGENT_URL'] ?? '' } })),
};
