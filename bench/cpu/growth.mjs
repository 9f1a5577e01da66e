// Ours on one workload of growth-workloads.mjs or growth-visits.mjs. Prints the CPU time in milliseconds.
import assert from 'node:assert/strict';
import { fakeFetch } from './fake-fetch.mjs';
import { VISITS } from './growth-visits.mjs';
import { ASKED, GROWTH } from './growth-workloads.mjs';
import { cpuMs, openPage, render, settle } from './viewer.mjs';
import { frames, inBursts, QUESTION, RUN_ID } from './workloads.mjs';

/** @type {(growth: import('./growth-workloads.mjs').Growth) => import('./growth-visits.mjs').Visit} */
function sending({ events, added = [], tasks, fails, count }) {
  const text = frames([
    ['metadata', { run_id: RUN_ID, attempt: 1 }],
    ['values', { messages: ASKED }],
    ...events,
    fails ? ['error', { message: 'Failed.' }] : ['end', { run_id: RUN_ID, status: 'success' }],
  ]).join('');
  const feed = { reads: inBursts(Buffer.from(text)), before: [], after: [...ASKED, ...added], answer: '', tasks };
  const page = openPage({ fetch: fakeFetch(() => feed, render) });
  return async () => {
    await page.agent.submit({ messages: [QUESTION] });
    await settle();
    assert.equal(page.agent.error()?.code, fails ? 'graph' : undefined);
    return count(page);
  };
}

const [name, size] = [process.argv[2] ?? '', Number(process.argv[3])];
const growth = GROWTH[name]?.(size);
const visit = growth ? sending(growth) : VISITS[name]?.(size);
assert.ok(visit, `Name one of: ${Object.keys({ ...GROWTH, ...VISITS }).join(', ')}.`);
console.log(await cpuMs(async () => assert.equal(await visit(), size)));
process.exit();
