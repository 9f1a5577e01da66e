import { once } from 'node:events';
import { createServer, request } from 'node:http';

/** @typedef {import('node:http').RequestListener} RequestListener */

/**
 * Stands in for a production proxy for as long as `use` takes: /api goes to the agent server, and the rest to `app`.
 * @param {string} agentUrl
 * @param {RequestListener} app
 * @param {(port: number) => Promise<void>} use
 * @returns {Promise<void>}
 */
export async function withGateway(agentUrl, app, use) {
  const agent = forwardTo(agentUrl, '/api');
  const server = createServer((incoming, response) =>
    (incoming.url?.startsWith('/api/') ? agent : app)(incoming, response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await use(/** @type {import('node:net').AddressInfo} */ (server.address()).port);
  } finally {
    server.close().closeAllConnections();
  }
}

/**
 * @param {string} origin
 * @param {string} [prefix] Taken off each path.
 * @returns {RequestListener}
 */
export function forwardTo(origin, prefix = '') {
  return (incoming, response) => {
    const { url = '/', method, headers } = incoming;
    const forwarded = request(origin, { path: url.slice(prefix.length), method, headers }, (answer) => {
      answer.once('error', () => response.destroy());
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    response.once('close', () => forwarded.destroy());
    incoming.pipe(forwarded.once('error', () => response.destroy()));
  };
}
