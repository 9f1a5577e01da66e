// npm run agent:python -- [--port 2024]
import { parseArgs } from 'node:util';
import { exitWith, startPythonServer } from './server.mjs';

const { values } = parseArgs({ options: { port: { type: 'string', default: '0' } } });
const server = await startPythonServer(Number(values.port)).catch(exitWith);
console.log(`AGENT_URL=${server.url}`);
