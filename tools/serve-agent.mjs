// npm run agent -- [--demo] [--port 2024] [--storage folder] [--verbose]
import { parseArgs } from 'node:util';
import { startAgentServer } from './agent-server.mjs';

const { values } = parseArgs({
  options: {
    demo: { type: 'boolean' },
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
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, async () => (await starting).stop());
console.log(`AGENT_URL=${(await starting).url}`);
