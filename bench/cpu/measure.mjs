// One client on one workload, in a process of its own. Prints the CPU time in milliseconds.
import assert from 'node:assert/strict';
import * as agUi from './ag-ui.mjs';
import * as aiSdk from './ai-sdk.mjs';
import { CLIENTS } from './clients.mjs';
import { installClock } from './clock.mjs';
import { fakeFetch } from './fake-fetch.mjs';
import { feedOf } from './workloads.mjs';

const READ_MS = 10;
/** A throttle of 16 ms publishes after every second read. */
const LEAST_UPDATES_PER_READ = 0.4;
/** A long list is copied when enough of it is new, so it shows less often than each read. */
const LEAST_ROW_UPDATES_PER_READ = 0.01;
/** The last bursts arrive together with the closing snapshot. */
const LEAST_STREAMED = 0.9;

const name = /** @type {keyof typeof CLIENTS} */ (process.argv[2]);
/** @type {import('./workloads.mjs').Workload} */
const workload = JSON.parse(process.argv[3] ?? '');
const race = workload.protocol ? { 'ag-ui': agUi, 'ai-sdk': aiSdk }[workload.protocol] : { CLIENTS, feedOf };
const feed = race.feedOf(workload);
const changesState = ['snapshots', 'deltas', 'appends'].includes(workload.kind);

let updates = 0;
/** @type {unknown} */
let seen;
/** @type {import('./clients.mjs').Shown | undefined} */
let streamed;
const client = await race.CLIENTS[name](
  fakeFetch(
    () => feed,
    () => {
      advance(READ_MS);
      const last = client.last();
      const length = typeof last?.content === 'string' && last.content.length;
      const shown = changesState ? client.step?.() : (last?.tool_calls?.[0]?.args ?? length);
      if (last?.delivery === 'streaming') streamed = last;
      if (shown !== seen) updates++;
      seen = shown;
    },
  ),
  workload,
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
if (workload.protocol && changesState) assert.equal(client.step?.(), workload.size);
if (name === 'ours') {
  const least = feed.reads.length * (workload.kind === 'rows' ? LEAST_ROW_UPDATES_PER_READ : LEAST_UPDATES_PER_READ);
  assert.ok(updates >= least, `${updates} updates in ${feed.reads.length} reads`);
  // The closing snapshot would hide a wrong fold, so the last view before it is checked too.
  if (!changesState) {
    const args = streamed?.tool_calls?.[0]?.args;
    // Without the last field, which may have been cut anywhere.
    const text = args ? JSON.stringify(args).replace(/.{0,20}$/s, '') : String(streamed?.content);
    assert.ok(feed.answer.startsWith(text), 'What streamed is not the start of the answer.');
    assert.ok(text.length >= feed.answer.length * LEAST_STREAMED, 'Too little of the answer showed as it streamed.');
  }
}
console.log((user + system) / 1000);
process.exit();
