import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { extname, join } from 'node:path';

/** Browsers trust localhost even over plain HTTP, so Chromium is told that this name is loopback. */
export const INSECURE_HOST = 'app.test';

/** @type {Record<string, string>} */
const TYPES = { '.js': 'text/javascript', '.css': 'text/css', '.ico': 'image/x-icon' };

/**
 * Hosts a built app under a strict Content Security Policy, and forwards /api, for as long as `use` takes.
 * @param {string} folder
 * @param {string} agentUrl
 * @param {(url: string) => Promise<void>} use
 * @returns {Promise<void>}
 */
export async function hostStrictly(folder, agentUrl, use) {
  const server = createServer((incoming, response) => {
    const { url = '/', method, headers } = incoming;
    if (url.startsWith('/api/')) {
      const forwarded = request(agentUrl + url.slice('/api'.length), { method, headers }, (answer) => {
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
      });
      response.once('close', () => forwarded.destroy());
      incoming.pipe(forwarded.once('error', () => response.destroy()));
    } else if (url === '/') {
      const nonce = randomUUID();
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy(nonce) });
      const html = readFileSync(join(folder, 'index.html'), 'utf8');
      response.end(html.replace('<app-root', `<app-root ngCspNonce="${nonce}"`));
    } else if (readdirSync(folder).includes(url.slice(1))) {
      response.writeHead(200, { 'content-type': TYPES[extname(url)] ?? 'application/octet-stream' });
      response.end(readFileSync(join(folder, url)));
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
    await use(`http://${INSECURE_HOST}:${port}/`);
  } finally {
    server.close().closeAllConnections();
  }
}

/**
 * @param {string} nonce
 * @returns {string}
 */
function policy(nonce) {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "connect-src 'self'",
    "img-src 'self'",
    "form-action 'none'",
    'trusted-types angular angular#bundler',
    "require-trusted-types-for 'script'",
  ].join('; ');
}
