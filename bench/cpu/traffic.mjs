// The heap that a run holds at its last event, after large snapshots with long ids and names. Prints JSON.
import { loadApplication } from './application.mjs';
import { installClock } from './clock.mjs';
import { fakeFetch } from './fake-fetch.mjs';
import { ASKED } from './growth-workloads.mjs';
import { QUESTION, RUN_ID } from './workloads.mjs';

const count = Number(process.argv[2]);
const document = 'x'.repeat(200_000);
const steps = Array.from({ length: count }, (_, step) => [
  ['values', { messages: ASKED, document, step }],
  [`updates|child:${RUN_ID}-${step}`, { work: { document } }],
]);
/** Ids as Redis streams have them. A part of an event's text that is this long can keep all of that text alive. */
const reads = [...steps.flat(), ['end', { status: 'success' }]].map(([name, data], at) =>
  Buffer.from(`event: ${name}\ndata: ${JSON.stringify(data)}\nid: 1767225600000-${at}\n\n`),
);

/** @returns {number} */
function heap() {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

let [read, held] = [0, 0];
const { library, injector } = await loadApplication();
const advance = installClock();
const fetch = fakeFetch(
  () => ({ reads, before: [], after: ASKED, answer: '' }),
  () => {
    advance(10);
    if (++read === reads.length) held = heap();
  },
);
const agent = library.streamResource({ assistantId: 'agent', apiUrl: 'http://127.0.0.1', fetch, injector });
const empty = heap();
await agent.submit({ messages: [QUESTION] });
if (agent.subgraphs().length !== count) throw new Error('The run is not whole.');
console.log(JSON.stringify({ traffic: reads.reduce((sum, { length }) => sum + length, 0), held: held - empty }));
process.exit();
