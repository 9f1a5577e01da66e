import { fork } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

/**
 * Puts a real AG-UI server in front of a LangGraph server. ag-ui-process.mjs has its routes.
 * @param {string} agentUrl
 * @returns {Promise<{ url: string, stop(): void }>}
 */
export async function startAgUiServer(agentUrl) {
  // The adapter logs each failure that a test causes on purpose.
  const child = fork(resolve('tools/servers/ag-ui-process.mjs'), [agentUrl], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [url] = await Promise.race([once(child, 'message'), once(child, 'exit')]);
  if (typeof url !== 'string')
    throw new Error('The AG-UI server did not start. Run tools/servers/ag-ui-process.mjs to see why.');
  return { url, stop: () => void child.kill() };
}
