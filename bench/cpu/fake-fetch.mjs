// The server, as an injected `fetch` that hands over one read for each macrotask.
import { RUN_ID, THREAD_ID } from './workloads.mjs';

/** @typedef {(url: string | URL | Request, init?: RequestInit) => Promise<Response>} Fetch */

/** @type {(id: string, parent: string | null, messages: unknown[], tasks?: object[]) => object} */
export const state = (id, parent, messages, tasks = []) => ({
  values: { messages },
  next: tasks.map(() => 'ask'),
  tasks,
  metadata: {},
  checkpoint: { thread_id: THREAD_ID, checkpoint_ns: '', checkpoint_id: id },
  parent_checkpoint: parent && { thread_id: THREAD_ID, checkpoint_ns: '', checkpoint_id: parent },
});

/**
 * @param {() => import('./workloads.mjs').Feed} nextFeed Gives the events of each run.
 * @param {() => void} beforeRead Runs between two reads, in a macrotask of its own.
 * @param {unknown[]} [stored] The thread's messages before any run.
 * @returns {Fetch}
 */
export function fakeFetch(nextFeed, beforeRead, stored = []) {
  /** @type {import('./workloads.mjs').Feed | undefined} */
  let feed;
  let isOver = false;

  /** @type {(reads: Uint8Array[]) => Response} */
  function stream(reads) {
    let at = 0;
    /** @type {(controller: ReadableStreamDefaultController<Uint8Array>) => Promise<void>} */
    const pull = (controller) =>
      new Promise((resolve) =>
        setImmediate(() => {
          beforeRead();
          const read = reads[at++];
          isOver = at >= reads.length;
          if (read) controller.enqueue(read);
          else controller.close();
          resolve();
        }),
      );
    const headers = { 'content-type': 'text/event-stream', 'content-location': `/threads/${THREAD_ID}/runs/${RUN_ID}` };
    return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), { headers });
  }

  return async (url) => {
    const { pathname } = new URL(String(url));
    if (pathname.endsWith('/runs/stream')) return stream((feed = nextFeed()).reads);
    if (pathname.endsWith('/threads')) return Response.json({ thread_id: THREAD_ID });
    if (pathname.endsWith('/runs')) return Response.json([]);
    if (pathname.endsWith(RUN_ID)) return Response.json({ run_id: RUN_ID, status: isOver ? 'success' : 'running' });
    const past = [state('1', '0', feed?.before ?? stored), state('0', null, [])];
    const states = isOver ? [state('2', '1', feed?.after ?? [], feed?.tasks), ...past] : past;
    if (pathname.endsWith('/history')) return Response.json(states);
    return pathname.endsWith('/state') ? Response.json(states[0]) : new Response('Not found', { status: 404 });
  };
}
