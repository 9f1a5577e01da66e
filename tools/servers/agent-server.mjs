import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/**
 * @typedef {object} AgentServerOptions
 * @property {'demo' | 'test'} [graphs] The demo's graphs, or (the default) those and the test graphs.
 * @property {string} [config] The path of another langgraph.json, in place of `graphs`.
 * @property {number} [port] Default: a free one.
 * @property {string} [storage] The folder for threads. Default: a temporary one, which `stop()` removes.
 * @property {number} [workers] Runs at once. Idle workers poll about twice a second, so more also start a run sooner.
 * @property {Record<string, string>} [env] Added to this process's environment.
 * @property {boolean} [older] Version 1.5.1, which sends no `end` and on which a fork sticks to the thread.
 * @property {boolean} [verbose] Prints the server's log.
 */

/**
 * @typedef {object} AgentServer
 * @property {string} url
 * @property {number} port
 * @property {string} storage
 * @property {() => Promise<void>} stop Saves the threads and ends the server.
 * @property {() => Promise<void>} kill Crashes the server. It saves only after 3 s without a write, and loses the rest.
 * @property {() => Promise<void>} restart Saves and ends the server if it is up, then starts it on the same port and storage.
 */

// Not `import.meta`: specs load this file too, and Jest runs it as CommonJS. Scripts run from the workspace root.
const PROCESS = resolve('tools/servers/agent-process.mjs');
const CONFIGS = { demo: 'projects/demo-agent/langgraph.json', test: 'projects/demo-agent/langgraph.test.json' };
export const NO_TELEMETRY = {
  LANGSMITH_TRACING: 'false',
  LANGSMITH_TRACING_V2: 'false',
  LANGCHAIN_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
};
const LOG_TAIL_CHARS = 4000;

/**
 * Starts the real LangGraph server on loopback, and resolves once it listens.
 * @param {AgentServerOptions} [options]
 * @returns {Promise<AgentServer>}
 */
export async function startAgentServer(options = {}) {
  const { graphs = 'test', workers = 40, older = false, verbose = false } = options;
  const storage = resolve(options.storage ?? mkdtempSync(join(tmpdir(), 'agent-server-')));
  const settings = { config: resolve(options.config ?? CONFIGS[graphs]), storage, workers, older };
  // Tests expect the scripted model, whatever the developer's shell says.
  const model = graphs === 'test' ? { DEMO_MODEL: '' } : {};
  const env = { ...process.env, ...NO_TELEMETRY, ...model, LOG_LEVEL: verbose ? 'info' : 'error', ...options.env };

  /** @returns {void} */
  function removeTemporaryStorage() {
    if (!options.storage) rmSync(storage, { recursive: true, force: true });
  }

  let running = await launch({ ...settings, port: options.port ?? 0 }, env, verbose).catch((error) => {
    removeTemporaryStorage();
    throw error;
  });
  const port = Number(new URL(running.url).port);

  return {
    url: running.url,
    port,
    storage,
    kill: () => end(running.child, 'SIGKILL'),
    async stop() {
      await end(running.child, 'SIGTERM');
      removeTemporaryStorage();
    },
    async restart() {
      await end(running.child, 'SIGTERM');
      running = await launch({ ...settings, port }, env, verbose);
    },
  };
}

/**
 * @param {{ config: string, storage: string, port: number, workers: number, older: boolean }} settings
 * @param {NodeJS.ProcessEnv} env
 * @param {boolean} verbose
 * @returns {Promise<{ child: import('node:child_process').ChildProcess, url: string }>}
 */
function launch(settings, env, verbose) {
  const child = fork(PROCESS, [JSON.stringify(settings)], { execArgv: ['--import', 'tsx'], env, silent: !verbose });
  let log = '';
  for (const output of [child.stdout, child.stderr]) {
    output?.on('data', (text) => (log = (log + text).slice(-LOG_TAIL_CHARS)));
  }
  return new Promise((resolve, reject) => {
    child.once('message', (url) => resolve({ child, url: String(url) }));
    child.once('error', reject);
    child.once('close', (code) => reject(new Error(`The agent server ended with code ${code} as it started.\n${log}`)));
  });
}

/**
 * @param {import('node:child_process').ChildProcess} child
 * @param {NodeJS.Signals} signal
 * @returns {Promise<void>}
 */
async function end(child, signal) {
  if (child.kill(signal)) await once(child, 'exit');
}
