import { server } from './start-server.mjs';

/** @returns {Promise<void>} */
export default async function stopServer() {
  if (!server) return;
  await server.stop();
  // Watch mode runs the set-up again in this process.
  delete process.env['AGENT_URL'];
}
