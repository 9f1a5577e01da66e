// Ours on one workload of growth-workloads.mjs, with every signal being read. Prints the CPU time in milliseconds.
import assert from 'node:assert/strict';
import { loadApplication } from './application.mjs';
import { installClock } from './clock.mjs';
import { fakeFetch } from './fake-fetch.mjs';
import { ASKED, GROWTH } from './growth-workloads.mjs';
import { frames, inBursts, QUESTION, RUN_ID } from './workloads.mjs';

const size = Number(process.argv[3]);
const growth = GROWTH[process.argv[2] ?? '']?.(size);
assert.ok(growth, `Name one of: ${Object.keys(GROWTH).join(', ')}.`);
const text = frames([
  ['metadata', { run_id: RUN_ID, attempt: 1 }],
  ['values', { messages: ASKED }],
  ...growth.events,
  ['end', { run_id: RUN_ID, status: 'success' }],
]).join('');
const after = [...ASKED, ...(growth.added ?? [])];
const feed = { reads: inBursts(Buffer.from(text)), before: [], after, answer: '', tasks: growth.tasks };

let heard = 0;
const { library, injector } = await loadApplication();
const agent = library.streamResource({
  assistantId: 'agent',
  apiUrl: 'http://127.0.0.1',
  fetch: fakeFetch(() => feed, read),
  onCustomEvent: () => heard++,
  injector,
});

/** @returns {void} */
function read() {
  advance(10);
  void [agent.value(), agent.toolCalls(), agent.nodes(), agent.subgraphs(), agent.interrupts(), agent.history()];
}

globalThis.gc?.();
const advance = installClock();
const started = process.cpuUsage();
await agent.submit({ messages: [QUESTION] });
// The first pass asks for the history, and the last has it.
for (let pass = 0; pass < 20; pass++) {
  for (const message of agent.messages()) agent.versions(message);
  await new Promise(setImmediate);
  read();
}
const { user, system } = process.cpuUsage(started);

assert.equal(agent.error(), undefined);
assert.equal(growth.count(agent, heard), size);
console.log((user + system) / 1000);
process.exit();
