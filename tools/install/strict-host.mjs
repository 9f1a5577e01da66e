import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { withGateway } from './gateway.mjs';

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
export function hostStrictly(folder, agentUrl, use) {
  /** @type {import('node:http').RequestListener} */
  const sendFile = ({ url = '/' }, response) => {
    if (/^\/(\?|$)/.test(url)) {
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
  };
  return withGateway(agentUrl, sendFile, (port) => use(`http://${INSECURE_HOST}:${port}/`));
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
    "img-src 'self' data:",
    "form-action 'none'",
    'trusted-types angular angular#bundler',
    "require-trusted-types-for 'script'",
  ].join('; ');
}
