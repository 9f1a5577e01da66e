// Builds e2e/page for production, and hosts it under a strict Content Security Policy beside all the test graphs.
import { once } from 'node:events';
import { startAgentServer } from './agent-server.mjs';
import { hostStrictly, INSECURE_HOST } from './install/strict-host.mjs';
import { runBin } from './package/run.mjs';

const status = runBin('@angular/cli', 'ng', ['build', 'kit-page']);
if (status) process.exit(status);

const agent = await startAgentServer({ workers: 10 });
try {
  await hostStrictly('dist/kit-page/browser', agent.url, async (url) => {
    console.log(`The page is at ${url.replace(INSECURE_HOST, '127.0.0.1')}`);
    await once(process, 'SIGINT');
  });
} finally {
  await agent.stop();
}
