import { startAgentServer } from '../servers/agent-server.mjs';

/** @type {import('../servers/agent-server.mjs').AgentServer | undefined} */
export let server;

/**
 * Starts the server that all specs share, unless `AGENT_URL` names one.
 * @returns {Promise<void>}
 */
export default async function startServer() {
  if (process.env['AGENT_URL']) return;
  server = await startAgentServer();
  process.env['AGENT_URL'] = server.url;
}
