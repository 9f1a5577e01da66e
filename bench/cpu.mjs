// CPU time of our client, the SDK's and the floor, how ours scales, and its memory. Fails if a target is missed.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { row } from './table.mjs';

/** @typedef {import('./cpu/workloads.mjs').Workload} Workload */

/** @type {[name: string, workload: Workload, mostTimesFloor: number, leastTimesFaster: number][]} */
const RACES = [
  ['4,000 tokens, one per read', { kind: 'tokens', size: 4000 }, 2, 2],
  ['4,000 tokens in bursts', { kind: 'tokens', size: 4000, bursts: true }, 2, 4],
  ['4,000 tokens after 2,000 messages', { kind: 'tokens', size: 4000, earlier: 2000 }, 2, 2],
  ['40,000 tokens in bursts', { kind: 'tokens', size: 40_000, bursts: true }, 1.5, 4],
  ['100 kB of tool arguments', { kind: 'arguments', size: 100_000 }, 2, 25],
  ['50 snapshots of 1,000 messages', { kind: 'snapshots', size: 50, earlier: 1000 }, 2, 1.2],
  ['50 snapshots whose messages come last', { kind: 'snapshots', size: 50, earlier: 1000, messagesLast: true }, 2, 1.2],
  ['AG-UI: 4,000 tokens, one per read', { protocol: 'ag-ui', kind: 'tokens', size: 4000 }, 3, 1],
  ['AG-UI: 4,000 tokens after 2,000 messages', { protocol: 'ag-ui', kind: 'tokens', size: 4000, earlier: 2000 }, 3, 3],
  ['AG-UI: 4,000 state deltas', { protocol: 'ag-ui', kind: 'deltas', size: 4000 }, 6, 1],
  ['AI SDK: 4,000 tokens, one per read', { protocol: 'ai-sdk', kind: 'tokens', size: 4000 }, 3, 2],
  [
    'AI SDK: 4,000 tokens after 2,000 messages',
    { protocol: 'ai-sdk', kind: 'tokens', size: 4000, earlier: 2000 },
    3,
    2,
  ],
];

/** @type {[name: string, workload: Workload, tenfold: Partial<Workload>][]} */
const SCALES = [
  ['Tokens: 4,000 → 40,000', { kind: 'tokens', size: 4000 }, { size: 40_000 }],
  [
    'Tokens through withHttpClient(): 4,000 → 40,000',
    { kind: 'tokens', size: 4000, intercepted: true },
    { size: 40_000 },
  ],
  ['Messages: 2,000 → 20,000', { kind: 'tokens', size: 4000, earlier: 2000 }, { earlier: 20_000 }],
  ['Arguments, one string: 100 kB → 1 MB', { kind: 'arguments', size: 100_000 }, { size: 1_000_000 }],
  ['Arguments, one list: 100 kB → 1 MB', { kind: 'rows', size: 100_000 }, { size: 1_000_000 }],
  ['AG-UI tokens: 4,000 → 40,000', { protocol: 'ag-ui', kind: 'tokens', size: 4000 }, { size: 40_000 }],
  ['AI SDK tokens: 4,000 → 40,000', { protocol: 'ai-sdk', kind: 'tokens', size: 4000 }, { size: 40_000 }],
  ['AG-UI deltas: 4,000 → 40,000', { protocol: 'ag-ui', kind: 'deltas', size: 4000 }, { size: 40_000 }],
  [
    'AG-UI deltas that grow one list, in bursts: 4,000 → 40,000',
    { protocol: 'ag-ui', kind: 'appends', size: 4000, bursts: true },
    { size: 40_000 },
  ],
];
/** @type {[name: string, workload: string, size: number][]} */
const GROWTHS = [
  ['Messages from one node', 'update', 1200],
  ['Messages in one turn', 'turn', 1000],
  ['Messages in one input', 'input', 400],
  ['Messages that a failed run leaves', 'failure', 400],
  ['Tool calls in one answer', 'calls', 400],
  ['Tool calls in one approval', 'approval', 400],
  ['Parallel tasks of a node', 'nodes', 400],
  ['Nodes, one after another', 'steps', 1000],
  ['Parallel subgraphs', 'subgraphs', 400],
  ['Parallel sub-agents', 'subAgents', 400],
  ['Parallel sub-agents that pause', 'pausedAgents', 400],
  ['Parallel interrupts', 'interrupts', 400],
  ['Interrupts answered at once', 'answers', 400],
  ['Checkpoints', 'checkpoints', 1000],
  ['Branches of one answer', 'branches', 400],
  ['Custom events before a restart', 'restart', 4000],
  ['UI messages', 'cards', 400],
  ['Keys of the state', 'keys', 1000],
  ['Queued sends', 'queue', 50],
  ['Unsent messages', 'unsent', 100],
  ['Open threads', 'threads', 50],
  ['Threads in a list', 'list', 400],
];
const MOST_TENFOLD_COST = 12;
const MOST_TIMES_JSON = 3;
/** The browser also keeps every earlier checkpoint of its own threads. */
const MOST_TIMES_KEPT = 20;
/** What may be left of a closed thread, as a share of what it held: the heap cannot be read more exactly. */
const MOST_LEFT = 0.1;
/** What a run may hold, as a share of the bytes that have passed through it. */
const MOST_OF_TRAFFIC = 0.02;

const RUNS = Number(process.env['BENCH_RUNS'] ?? 20);
/** A client that has used this much CPU is not run again: noise matters less to a long run. */
const ENOUGH_MS = 15_000;
/** The scaling rows are far from their limit, so noise cannot decide them. */
const SCALE_RUNS = Math.min(RUNS, 3);
const only = process.argv[2] ?? '';

/** Compiled code lives on the heap too, and would come and go while the heap is compared. */
const STEADY_CODE = ['--no-opt', '--no-sparkplug', '--no-flush-bytecode'];

/** @type {(script: string, args: string[], flags?: string[]) => string} */
const node = (script, args, flags = []) =>
  execFileSync(process.execPath, ['--expose-gc', ...flags, fileURLToPath(new URL(script, import.meta.url)), ...args], {
    encoding: 'utf8',
  });

/**
 * The least CPU time of each. They take turns, so that a noisy minute falls on all alike.
 * @type {(entrants: [client: string, workload: Workload][], runs?: number) => number[]}
 */
function leastMs(entrants, runs = RUNS) {
  const results = entrants.map(([client, workload]) => ({ client, workload, least: Infinity, spent: 0 }));
  for (let run = 0; run < runs; run++) {
    for (const result of results.filter(({ spent }) => spent < ENOUGH_MS)) {
      const time = Number(node('cpu/measure.mjs', [result.client, JSON.stringify(result.workload)]));
      result.least = Math.min(result.least, time);
      result.spent += time;
    }
  }
  return results.map(({ least }) => least);
}

/** @type {(value: number) => string} */
const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`;
/** @type {(bytes: number) => string} */
const kB = (bytes) => `${Math.round(bytes / 1000)} kB`;

row(true, 'Workload', 'Ours', 'Peer', 'Floor', 'Times the floor (at most)', 'Times faster (at least)');
for (const [name, workload, most, least] of RACES.filter(([name]) => name.includes(only))) {
  const [ours = 0, peer = 0, floor = 0] = leastMs(['ours', 'peer', 'floor'].map((client) => [client, workload]));
  const ratios = [`${(ours / floor).toFixed(2)} (${most})`, `${(peer / ours).toFixed(1)} (${least})`];
  row(ours / floor <= most && peer / ours >= least, name, ms(ours), ms(peer), ms(floor), ...ratios);
}

console.log();
row(true, 'Ten times the…', 'Before', 'After', `Times the CPU (at most ${MOST_TENFOLD_COST})`);
for (const [name, workload, tenfold] of SCALES.filter(([name]) => name.includes(only))) {
  const [small = 0, large = 0] = leastMs(
    [{}, tenfold].map((more) => ['ours', { ...workload, ...more, readsAll: true }]),
    SCALE_RUNS,
  );
  row(large / small <= MOST_TENFOLD_COST, name, ms(small), ms(large), (large / small).toFixed(1));
}
for (const [name, workload, size] of GROWTHS.filter(([name]) => name.includes(only))) {
  const [small = 0, large = 0] = [size, size * 10].map((count) =>
    Math.min(...Array.from({ length: SCALE_RUNS }, () => Number(node('cpu/growth.mjs', [workload, String(count)])))),
  );
  const label = `${name}: ${size.toLocaleString('en')} → ${(size * 10).toLocaleString('en')}`;
  row(large / small <= MOST_TENFOLD_COST, label, ms(small), ms(large), (large / small).toFixed(1));
}

if ('Memory'.includes(only)) {
  console.log();
  row(true, 'Memory after 200 turns', 'State as JSON', `Retained (at most ${MOST_TIMES_JSON} times)`, 'Once closed');
  for (const how of ['streamed', 'restored']) {
    const { json, open, closed } = JSON.parse(node('cpu/memory.mjs', [how], STEADY_CODE));
    const holds = open <= MOST_TIMES_JSON * json && closed <= MOST_LEFT * open;
    row(holds, `800 messages, ${how}`, kB(json), `${kB(open)} (${(open / json).toFixed(2)})`, kB(closed));
  }
  console.log();
  row(
    true,
    'A thread in the browser',
    'State as JSON',
    `Memory (at most ${MOST_TIMES_KEPT} times)`,
    'Storage (the same)',
  );
  for (const [name, ...args] of [
    ['400 turns, each with a snapshot of all', 'turns', '400'],
    ['500 saves of a 50 kB document', 'saves', '500'],
  ]) {
    const { json, held, stored } = JSON.parse(node('cpu/browser-threads.mjs', args, STEADY_CODE));
    row(Math.max(held, stored) <= MOST_TIMES_KEPT * json, String(name), kB(json), kB(held), kB(stored));
  }
  console.log();
  row(true, 'Memory in mid-run', 'Traffic', `Retained (at most ${MOST_OF_TRAFFIC * 100}%)`);
  const { traffic, held } = JSON.parse(node('cpu/traffic.mjs', ['500'], STEADY_CODE));
  row(held <= MOST_OF_TRAFFIC * traffic, '1,000 events of 200 kB, with long ids', kB(traffic), kB(held));
}
