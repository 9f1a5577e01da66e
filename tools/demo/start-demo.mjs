// npm start -- [options for ng serve]. It runs on a fresh clone, so nothing that it imports may need node_modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { startAgUiServer } from '../servers/ag-ui-server.mjs';
import { startAgentServer } from '../servers/agent-server.mjs';
import { createAssistants } from './demo-assistants.mjs';
import { ensureInstalled } from '../package/ensure-installed.mjs';

const HOST = '127.0.0.1';
const NG = 'node_modules/@angular/cli/bin/ng.js';

const parent = process.ppid;
const ownServer = setting('LANGGRAPH_API_URL');
const wantedPort = Number(setting('PORT') ?? 4200);
if (ownServer && !(/^https?:\/\//i.test(ownServer) && URL.canParse(ownServer))) {
  fail('LANGGRAPH_API_URL must be a whole address, such as http://127.0.0.1:2024.');
}
if (!Number.isInteger(wantedPort) || wantedPort < 0 || wantedPort > 65535) {
  fail('PORT must be a number from 0 to 65535.');
}

ensureInstalled();

const stopping = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
// npm hands a signal only to the shell that runs its script, and some shells end without passing it on.
if (setting('npm_lifecycle_event')) setInterval(() => process.ppid !== parent && stopping.abort(), 500).unref();

process.exitCode = await (ownServer ? serve(ownServer) : serveWithAgents()).catch(endEarly);

/**
 * Runs the demo's graphs, and an AG-UI server in front of them, for as long as the dev server runs.
 * @returns {Promise<number>} The exit code for this process.
 */
async function serveWithAgents() {
  console.log('Starting the agent server…');
  const agent = await startAgentServer({ graphs: 'demo' });
  try {
    await createAssistants(agent.url);
    const agUi = await startAgUiServer(agent.url);
    return await serveWithOrders(agent.url, agUi.url).finally(agUi.stop);
  } finally {
    await agent.stop();
  }
}

/**
 * Auth handlers guard a whole server, so the Orders page has its own, and the other pages need no sign-in.
 * @param {string} agentUrl
 * @param {string} agUiUrl
 * @returns {Promise<number>} The exit code for this process.
 */
async function serveWithOrders(agentUrl, agUiUrl) {
  const orders = await startAgentServer({ config: 'projects/demo-agent/langgraph.orders.json', workers: 10 });
  return serve(agentUrl, agUiUrl, orders.url).finally(orders.stop);
}

/**
 * Runs the dev server until it ends or a signal comes.
 * @param {string} agentUrl
 * @param {string} [agUiUrl]
 * @param {string} [ordersUrl]
 * @returns {Promise<number>} The exit code for this process.
 */
async function serve(agentUrl, agUiUrl, ordersUrl) {
  const port = await freePort(wantedPort).catch(() => {
    console.log(`Port ${wantedPort} is taken, so the demo uses another.`);
    return freePort(0);
  });
  const defines = Object.entries(pageSettings()).flatMap(([name, value]) =>
    value ? [`--define=${name}=${JSON.stringify(value)}`] : [],
  );
  const options = [`--host=${HOST}`, `--port=${port}`, ...defines, ...process.argv.slice(2)];
  const child = spawn(process.execPath, [NG, 'serve', 'demo-app', ...options], {
    env: { ...process.env, LANGGRAPH_API_URL: agentUrl, AG_UI_URL: agUiUrl, ORDERS_URL: ordersUrl, PORT: String(port) },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (stopping.signal.aborted) child.kill();
  stopping.signal.addEventListener('abort', () => child.kill());

  // The dev server's own line with the address is the sign that it listens.
  createInterface(child.stdout).on('line', (line) => {
    console.log(/Local\S*:/.test(line) ? `\nThe demo is at http://${HOST}:${port}/ (Ctrl-C stops it)\n` : line);
  });
  const [code] = await once(child, 'exit');
  return stopping.signal.aborted ? 0 : (code ?? 1);
}

/** @returns {Record<string, string | boolean | undefined>} What projects/demo-app/src/app/settings.ts reads. */
function pageSettings() {
  return {
    DEMO_MODEL_NOTE: ownServer ? `Server: ${new URL(ownServer).host}` : setting('DEMO_MODEL'),
    DEMO_CHAT_ASSISTANT: ownServer && setting('LANGGRAPH_ASSISTANT_ID'),
    DEMO_IS_OWN_SERVER: !!ownServer,
    DEMO_HAS_PROTOCOLS: !ownServer,
    DEMO_HAS_ORDERS: !ownServer,
  };
}

/**
 * Rejects if the port is taken. With 0, finds a free one.
 * @param {number} port
 * @returns {Promise<number>}
 */
async function freePort(port) {
  const probe = createServer().listen(port, HOST);
  await once(probe, 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (probe.address());
  await once(probe.close(), 'close');
  return address.port;
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
function setting(name) {
  return process.env[name]?.trim() || undefined;
}

/**
 * Ctrl-C also reaches a server that is still starting, which is no failure.
 * @param {Error} error
 * @returns {never}
 */
function endEarly(error) {
  return stopping.signal.aborted ? process.exit(0) : fail(error.message);
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}
