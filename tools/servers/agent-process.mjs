// The process that agent-server.mjs starts: LangGraph's own server, as `langgraphjs dev` runs it.
// The CLI is not used because it keeps threads beside langgraph.json and hides the server behind two more processes.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** @type {{ config: string, storage: string, port: number, workers: number, older: boolean }} */
const { config, storage, port, workers, older } = JSON.parse(process.argv[2] ?? '');
const { startServer } = await (older
  ? import('older-langgraph-api/server')
  : import('@langchain/langgraph-api/server'));
/** @type {{ graphs: Record<string, string>, auth?: { path: string, disable_studio_auth: boolean } }} */
const { graphs, auth } = JSON.parse(readFileSync(config, 'utf8'));

const started = startServer({
  host: '127.0.0.1',
  port,
  nWorkers: workers,
  cwd: storage,
  auth: auth && { ...auth, path: resolve(dirname(config), auth.path) },
  graphs: Object.fromEntries(Object.entries(graphs).map(([id, path]) => [id, resolve(dirname(config), path)])),
}).catch((error) => {
  // The server logs uncaught errors and stays alive, which would leave the parent waiting.
  console.error(error);
  process.exit(1);
});

/** @type {Promise<void> | undefined} */
let stopping;

/** Ctrl-C reaches this process and its parent, and a second flush would cut the first one short. */
function stop() {
  stopping ??= started.then(({ cleanup }) => cleanup()).finally(() => process.exit());
}

// `disconnect` comes however the parent ends, so the server never outlives it.
for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, stop);
process.send?.(`http://${(await started).host}`);
