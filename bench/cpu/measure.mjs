// One client on one workload, in a process of its own. Prints the CPU time in milliseconds.
import assert from 'node:assert/strict';
import { CLIENTS } from './clients.mjs';
import { installClock } from './clock.mjs';
import { fakeFetch } from './fake-fetch.mjs';
import { feedOf } from './workloads.mjs';

const READ_MS = 10;
/** A throttle of 16 ms publishes after every second read. */
const LEAST_UPDATES_PER_READ = 0.4;

const name = /** @type {keyof typeof CLIENTS} */ (process.argv[2]);
/** @type {import('./workloads.mjs').Workload} */
const workload = JSON.parse(process.argv[3] ?? '');
const feed = feedOf(workload);

let updates = 0;
/** @type {unknown} */
let seen;
const client = await CLIENTS[name](
  fakeFetch(
    () => feed,
    () => {
      advance(READ_MS);
      const last = client.last();
      const shown = last?.tool_calls?.[0]?.args ?? (typeof last?.content === 'string' && last.content.length);
      if (shown !== seen) updates++;
      seen = shown;
    },
  ),
  !!workload.readsAll,
);

// Node loads its web classes on first use, which is no client's cost.
await Response.json(crypto.getRandomValues(new Uint8Array(1)), { headers: new Headers() }).text();
new AbortController().abort();
globalThis.gc?.();
// Lets the compiler's and the collector's threads finish what loading began.
await new Promise((resolve) => setTimeout(resolve, 150));
const advance = installClock();
const started = process.cpuUsage();
await client.run();
const { user, system } = process.cpuUsage(started);

const last = client.last();
assert.equal(client.count(), feed.after.length);
assert.equal(last?.tool_calls?.length ? JSON.stringify(last.tool_calls[0]?.args) : last?.content, feed.answer);
if (name === 'ours' && workload.kind !== 'snapshots' && workload.kind !== 'rows') {
  assert.ok(updates >= feed.reads.length * LEAST_UPDATES_PER_READ, `${updates} updates in ${feed.reads.length} reads`);
}
// A long list is copied when enough of it is new, so it shows less often than each read.
if (name === 'ours' && workload.kind === 'rows') assert.ok(updates >= feed.reads.length / 100, `${updates} updates`);
console.log((user + system) / 1000);
process.exit();
