// npm run agent -- [--demo] [--ag-ui] [--port 2024] [--storage folder] [--verbose]
import { parseArgs } from 'node:util';
import { startAgUiServer } from './ag-ui-server.mjs';
import { startAgentServer } from './agent-server.mjs';

const { values } = parseArgs({
  options: {
    demo: { type: 'boolean' },
    'ag-ui': { type: 'boolean' },
    port: { type: 'string', default: '0' },
    storage: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});

const starting = startAgentServer({
  graphs: values.demo ? 'demo' : 'test',
  port: Number(values.port),
  storage: values.storage,
  verbose: values.verbose,
}).catch((/** @type {Error} */ { message }) => {
  console.error(message.includes('EADDRINUSE') ? `Port ${values.port} is taken. Give another with --port.` : message);
  process.exit(1);
});
const adapter = values['ag-ui'] ? starting.then(({ url }) => startAgUiServer(url)) : undefined;
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    (await adapter)?.stop();
    await (await starting).stop();
  });
}
console.log(`AGENT_URL=${(await starting).url}`);
if (adapter) console.log(`AG_UI_URL=${(await adapter).url}/chat`);
