// Serves the built pages, and one thread whose runs go on when the benchmark says so.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { message, RUN_ID, THREAD_ID, token } from '../cpu/workloads.mjs';

const TOKEN_MS = 10;

/**
 * @typedef {object} Run
 * @property {(tokens: string[], onToken?: (at: number) => void) => Promise<void>} send At 100 a second.
 * @property {() => void} finish Stores the answer, and ends the stream.
 *
 * @typedef {{ url: string, nextRun(): Promise<Run>, close(): void }} PageServer
 * @typedef {import('node:http').ServerResponse} Response
 */

/** @type {(folder: string, stored: unknown[]) => Promise<PageServer>} */
export async function servePage(folder, stored) {
  const messages = [...stored];
  let runs = 0;
  let status = 'success';
  const runId = () => `${RUN_ID.slice(0, -1)}${runs}`;
  const state = () => ({
    values: { messages },
    next: [],
    tasks: [],
    metadata: {},
    checkpoint: { thread_id: THREAD_ID, checkpoint_ns: '', checkpoint_id: String(messages.length) },
  });

  /** @type {(response: Response, input: unknown[]) => Run} */
  function startRun(response, input) {
    runs++;
    status = 'running';
    let [eventId, content] = [0, ''];
    const id = `run-${runId()}`;
    const write = (/** @type {[string, unknown]} */ [event, data]) =>
      response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\nid: ${eventId++}\n\n`);
    const location = `/threads/${THREAD_ID}/runs/${runId()}`;
    response.writeHead(200, { 'content-type': 'text/event-stream', 'content-location': location });
    messages.push(...input);
    write(['metadata', { run_id: runId(), attempt: 1 }]);
    write(['values', { messages }]);
    return {
      async send(tokens, onToken) {
        const started = performance.now();
        for (const [at, piece] of tokens.entries()) {
          onToken?.(at);
          write(token({ content: piece }, id));
          content += piece;
          await sleep(started + (at + 1) * TOKEN_MS - performance.now());
        }
      },
      finish() {
        messages.push(message('ai', id, { content }));
        status = 'success';
        write(['updates', { agent: { messages: messages.slice(-1) } }]);
        write(['values', { messages }]);
        write(['end', { run_id: runId(), status }]);
        response.end();
      },
    };
  }

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '', 'http://127.0.0.1');
    const send = (/** @type {string} */ type, /** @type {string | Buffer} */ body) =>
      response.writeHead(200, { 'content-type': type }).end(body);
    const json = (/** @type {unknown} */ body) => send('application/json', JSON.stringify(body));
    if (pathname.endsWith('/runs')) json([]);
    else if (pathname.endsWith(`/runs/${runId()}`)) json({ run_id: runId(), status });
    else if (pathname.endsWith('/state')) json(state());
    else if (pathname.endsWith('/history')) json([state()]);
    else if (pathname.endsWith('/runs/stream')) {
      const { input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
      server.emit('run', startRun(response, input.messages));
    } else if (pathname === '/') send('text/html', await readFile(join(folder, 'index.html')));
    else if (extname(pathname) === '.js') send('text/javascript', await readFile(join(folder, basename(pathname))));
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    nextRun: async () => (await once(server, 'run', { signal: AbortSignal.timeout(60_000) }))[0],
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
