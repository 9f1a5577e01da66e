import { startAgUiServer } from '../servers/ag-ui-server.mjs';
import { startAgentServer } from '../servers/agent-server.mjs';
import { hostStrictly, INSECURE_HOST } from '../install/strict-host.mjs';
import { runBin } from '../package/run.mjs';

/**
 * Builds e2e/page for production, and hosts it under a strict Content Security Policy beside all the test graphs.
 * @param {boolean} isAgUi Takes e2e/ag-ui-page, and puts an AG-UI server before the graphs.
 * @param {(url: string) => Promise<unknown>} use The servers stop when it is done.
 * @returns {Promise<void>}
 */
export async function hostKitPage(isAgUi, use) {
  const page = isAgUi ? 'ag-ui-page' : 'kit-page';
  if (runBin('@angular/cli', 'ng', ['build', page])) throw new Error(`The build of ${page} failed.`);

  const agent = await startAgentServer({ workers: 10 });
  const adapter = isAgUi ? await startAgUiServer(agent.url) : undefined;
  try {
    await hostStrictly(`dist/${page}/browser`, (adapter ?? agent).url, async (url) => {
      await use(url.replace(INSECURE_HOST, '127.0.0.1'));
    });
  } finally {
    adapter?.stop();
    await agent.stop();
  }
}
