// npm run e2e:python -- [Playwright's arguments]
import { runBin } from '../package/run.mjs';
import { exitWith, startPythonServer } from './server.mjs';

const server = await startPythonServer().catch(exitWith);
process.env['AGENT_URL'] = server.url;
const args = ['test', '--config', 'playwright.python.config.ts', ...process.argv.slice(2)];
process.exitCode = runBin('@playwright/test', 'playwright', args);
await server.stop();
