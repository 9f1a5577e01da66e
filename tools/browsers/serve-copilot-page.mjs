// Builds e2e/copilot-page, and hosts it beside the test graphs, or beside the server that AGENT_URL names.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { startAgUiServer } from '../servers/ag-ui-server.mjs';
import { startAgentServer } from '../servers/agent-server.mjs';
import { forwardTo } from '../install/gateway.mjs';
import { hostStrictly, INSECURE_HOST } from '../install/strict-host.mjs';
import { runBin } from '../package/run.mjs';

const status = runBin('@angular/cli', 'ng', ['build', 'copilot-page']);
if (status) process.exit(status);

const given = process.env['AGENT_URL'];
const agent = given ? { url: given, stop: () => undefined } : await startAgentServer({ workers: 10 });
const adapter = await startAgUiServer(agent.url);
const both = createServer((request, response) =>
  forwardTo(request.url === '/copilot_ag_ui' ? adapter.url : agent.url)(request, response),
);
await once(both.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (both.address());
try {
  await hostStrictly('dist/copilot-page/browser', `http://127.0.0.1:${port}`, async (url) => {
    console.log(`The page is at ${url.replace(INSECURE_HOST, '127.0.0.1')}`);
    await once(process, 'SIGINT');
  });
} finally {
  both.close().closeAllConnections();
  adapter.stop();
  await agent.stop();
}
