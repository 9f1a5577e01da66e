// Serves the built page, and a thread of 1,000 messages whose runs go on when the benchmark says so.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { conversation, frames, RUN_ID, token, words } from '../cpu/workloads.mjs';

const TOKEN_MS = 10;
export const MESSAGES = 1000;

/**
 * @param {string} folder
 * @returns {Promise<{ url: string, sendTokens(count: number): Promise<string>, close(): void }>}
 */
export async function servePage(folder) {
  const messages = conversation(MESSAGES);
  /** @type {import('node:http').ServerResponse | undefined} */
  let stream;
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '', 'http://127.0.0.1');
    const send = (/** @type {string} */ type, /** @type {string | Buffer} */ body) =>
      response.writeHead(200, { 'content-type': type }).end(body);
    if (pathname.endsWith('/runs')) send('application/json', '[]');
    else if (pathname.endsWith('/state')) send('application/json', JSON.stringify({ values: { messages } }));
    else if (pathname.endsWith('/stream')) {
      const { input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      const start = frames([
        ['metadata', { run_id: RUN_ID, attempt: 1 }],
        ['values', { messages: [...messages, ...input.messages] }],
      ]);
      stream.write(start.join('').replaceAll('\nid: ', '\nid: start-'));
    } else {
      const file = basename(pathname) || 'index.html';
      send(extname(file) === '.js' ? 'text/javascript' : 'text/html', await readFile(join(folder, file)));
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    async sendTokens(count) {
      const parts = words(count);
      const started = performance.now();
      for (const [at, frame] of frames(parts.map((content) => token({ content }))).entries()) {
        stream?.write(frame);
        await sleep(started + (at + 1) * TOKEN_MS - performance.now());
      }
      return parts.join('');
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
