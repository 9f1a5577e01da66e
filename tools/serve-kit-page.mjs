// Builds e2e/page for production, and hosts it under a strict Content Security Policy beside all the test graphs.
// With --ag-ui it is e2e/ag-ui-page, and an AG-UI server stands before the graphs.
import { once } from 'node:events';
import { startAgUiServer } from './ag-ui-server.mjs';
import { startAgentServer } from './agent-server.mjs';
import { hostStrictly, INSECURE_HOST } from './install/strict-host.mjs';
import { runBin } from './package/run.mjs';

const isAgUi = process.argv.includes('--ag-ui');
const page = isAgUi ? 'ag-ui-page' : 'kit-page';
const status = runBin('@angular/cli', 'ng', ['build', page]);
if (status) process.exit(status);

const agent = await startAgentServer({ workers: 10 });
const adapter = isAgUi ? await startAgUiServer(agent.url) : undefined;
try {
  await hostStrictly(`dist/${page}/browser`, (adapter ?? agent).url, async (url) => {
    console.log(`The page is at ${url.replace(INSECURE_HOST, '127.0.0.1')}`);
    await once(process, 'SIGINT');
  });
} finally {
  adapter?.stop();
  await agent.stop();
}
