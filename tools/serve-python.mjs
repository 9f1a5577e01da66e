// npm run agent:python -- [--port 2024]
import { parseArgs } from 'node:util';
import { startPythonServer } from './python/server.mjs';

const { values } = parseArgs({ options: { port: { type: 'string', default: '0' } } });
const server = await startPythonServer(Number(values.port)).catch((/** @type {Error} */ { message }) => {
  console.error(message);
  process.exit(1);
});
console.log(`AGENT_URL=${server.url}`);
