// Runs that are large in one dimension other than tokens, each with a check of what the ref shows in the end.
import { conversation, message, QUESTION, RUN_ID, token } from './workloads.mjs';

/**
 * @typedef {import('./workloads.mjs').Message} Message
 * @typedef {import('./viewer.mjs').Page} Page
 * @typedef {[name: string, data: unknown]} Event
 *
 * @typedef {object} Growth
 * @property {Event[]} events Between the snapshot of the input and the end.
 * @property {Message[]} [added] The messages that the run stores.
 * @property {object[]} [tasks] Those of the state that it leaves, if it pauses.
 * @property {boolean} [fails] The run ends in an error.
 * @property {(page: Page) => number} count Is the size, if all has arrived.
 */

export const ASKED = [message('human', QUESTION.id, QUESTION)];

/** @type {<Item>(count: number, item: (at: number) => Item) => Item[]} */
export const times = (count, item) => Array.from({ length: count }, (_, at) => item(at));

/** @type {(at: number) => string} */
export const taskId = (at) => `0199c0de-0002-7000-8000-${String(at).padStart(12, '0')}`;

/** @type {(at: number) => Message} */
export const note = (at) => message('ai', `note-${at}`, { content: `Note ${at}.` });

/** @type {(added: Message[]) => Event} */
const snapshot = (added) => ['values', { messages: [...ASKED, ...added] }];

/**
 * What a node's own code has written, in the task of `Send` number `at`.
 * @type {(written: Message, node: string, at: number, path?: string) => Event}
 */
const sent = (written, node, at, path) => [
  path ? `messages|${path}` : 'messages',
  [
    written,
    {
      langgraph_node: node,
      langgraph_path: ['__pregel_push', at],
      langgraph_checkpoint_ns: `${path ? `${path}|` : ''}${node}:${taskId(at)}`,
    },
  ],
];

/** @type {(added: Message[], events: Event[], count: Growth['count']) => Growth} */
const storing = (added, events, count) => ({ added, events: [...events, snapshot(added)], count });

/** @type {(size: number) => { id: string, name: string, args: object }[]} */
const delegations = (size) =>
  times(size, (n) => ({
    id: `call-${n}`,
    name: 'task',
    args: { description: `Look into part ${n}.`, subagent_type: 'scout' },
  }));

/**
 * An answer whose calls each start a sub-agent, for which the server names no call.
 * @type {(size: number) => { asking: Message, paths: string[], events: Event[] }}
 */
function delegating(size) {
  const asking = message('ai', `run-${RUN_ID}`, { tool_calls: delegations(size) });
  const paths = times(size, (at) => `tools:${taskId(at)}`);
  const briefs = times(size, (at) => message('human', `brief-${at}`, { content: `Look into part ${at}.` }));
  /** @type {Event[]} */
  const events = [
    snapshot([asking]),
    ...paths.map((path, at) => /** @type {Event} */ ([`values|${path}`, { messages: [briefs[at]] }])),
    ...paths.map((path, at) => sent({ ...note(at), tool_call_chunks: [] }, 'model', size + at, path)),
  ];
  return { asking, paths, events };
}

/** @type {Record<string, (size: number) => Growth>} */
export const GROWTH = {
  update(size) {
    const added = times(size, note);
    /** @type {Event[]} */
    const events = [...added.map((one) => sent(one, 'load', 0)), ['updates', { load: { messages: added } }]];
    return storing(added, events, ({ agent }) => agent.messages().length - 1);
  },

  nodes(size) {
    const added = times(size, note);
    /** @type {Event[]} */
    const updates = added.map((one) => ['updates', { work: { messages: [one] } }]);
    return storing(
      added,
      [...added.map((one, at) => sent(one, 'work', at)), ...updates],
      ({ agent }) => agent.nodes().length,
    );
  },

  steps(size) {
    /** @type {(at: number) => Event[]} */
    const step = (at) => [
      ['updates', { [`node${at}`]: { step: at } }],
      ['values', { messages: ASKED, step: at }],
    ];
    return storing([], times(size, step).flat(), ({ agent }) => agent.nodes().length);
  },

  subgraphs(size) {
    const added = times(size, note);
    const paths = times(size, (at) => `child:${taskId(at)}`);
    /** @type {((path: string, one: Message, at: number) => Event)[]} */
    const stages = [
      (path) => [`values|${path}`, { messages: [] }],
      (path, one, at) => sent({ ...one, tool_call_chunks: [] }, 'work', size + at, path),
      (path, one) => [`updates|${path}`, { work: { messages: [one] } }],
      (path, one) => [`values|${path}`, { messages: [one] }],
      (_, one) => ['updates', { child: { messages: [one] } }],
    ];
    const events = stages.flatMap((stage) => added.map((one, at) => stage(paths[at] ?? '', one, at)));
    return storing(added, events, ({ agent }) => agent.subgraphs().filter(({ messages }) => messages.length).length);
  },

  calls(size) {
    const calls = times(size, (n) => ({ id: `call-${n}`, name: 'search', args: { n } }));
    const chunks = calls.map(({ args, ...call }, index) => ({ ...call, index, args: JSON.stringify(args) }));
    const asking = message('ai', `run-${RUN_ID}`, { tool_calls: calls });
    const results = calls.map(({ id }) => message('tool', `result-${id}`, { content: 'Found.', tool_call_id: id }));
    const events = [
      ...chunks.map((chunk) => token({ tool_call_chunks: [chunk] })),
      snapshot([asking]),
      ...results.map((result, at) => sent(result, 'tools', at)),
    ];
    return storing(
      [asking, ...results],
      events,
      ({ agent }) => agent.toolCalls().filter(({ result }) => result).length,
    );
  },

  interrupts(size) {
    const tasks = times(size, (at) => ({ id: taskId(at), name: 'ask', interrupts: [{ id: `id-${at}`, value: at }] }));
    return {
      tasks,
      events: tasks.map(({ interrupts }) => ['updates', { __interrupt__: interrupts }]),
      count: ({ agent }) => agent.interrupts().length,
    };
  },

  subAgents(size) {
    const { asking, events } = delegating(size);
    const results = times(size, (n) =>
      message('tool', `result-${n}`, { content: 'Found.', tool_call_id: `call-${n}` }),
    );
    return storing(
      [asking, ...results],
      [...events, ...results.map((result, at) => sent(result, 'tools', at))],
      ({ agent }) => agent.subgraphs().filter(({ toolCallId }, at) => toolCallId === `call-${at}`).length,
    );
  },

  pausedAgents(size) {
    const { asking, paths, events } = delegating(size);
    const tasks = times(size, (at) => ({ id: taskId(at), name: 'tools', interrupts: [{ id: `id-${at}`, value: at }] }));
    for (const [at, { interrupts }] of tasks.entries()) {
      events.push([`updates|${paths[at]}`, { __interrupt__: interrupts }], ['updates', { __interrupt__: interrupts }]);
    }
    return {
      tasks,
      events,
      added: [asking],
      count: ({ agent }) => agent.toolCalls().filter(({ interruptId }, at) => interruptId === `id-${at}`).length,
    };
  },

  approval(size) {
    const calls = delegations(size);
    const added = [message('ai', `run-${RUN_ID}`, { tool_calls: calls })];
    const value = {
      actionRequests: calls.map(({ name, args }) => ({ name, args })),
      reviewConfigs: calls.map(({ name }) => ({ actionName: name, allowedDecisions: ['approve', 'reject'] })),
    };
    const interrupts = [{ id: 'approval', value }];
    return {
      added,
      tasks: [{ id: taskId(0), name: 'ask', interrupts }],
      events: [snapshot(added), ['updates', { __interrupt__: interrupts }]],
      count: ({ agent, approvals }) =>
        Math.min(
          approvals()[0]?.actions.length ?? 0,
          agent.toolCalls().filter(({ interruptId }) => interruptId).length,
        ),
    };
  },

  failure(size) {
    return {
      fails: true,
      events: times(size, (at) => sent({ ...note(at), tool_call_chunks: [] }, 'work', at)),
      count: ({ agent }) => agent.messages().filter(({ delivery }) => delivery === 'failed').length,
    };
  },

  cards(size) {
    const added = times(size, note);
    const ui = times(size, (at) => ({
      type: 'ui',
      id: `card-${at}`,
      name: 'chart',
      props: { at },
      metadata: { id: `note-${at}` },
    }));
    /** @type {Event[]} */
    const events = [
      ...added.flatMap((one, at) => [sent(one, 'work', at), /** @type {Event} */ (['custom', ui[at]])]),
      ['values', { messages: [...ASKED, ...added], ui }],
    ];
    return { added, events, count: ({ cards }) => cards().filter(({ messageKey }) => messageKey).length };
  },

  turn(size) {
    const added = conversation(size).map((one) => (one['type'] === 'human' ? { ...one, type: 'ai' } : one));
    return storing(
      added,
      [],
      ({ agent }) => agent.messages().filter((one) => agent.versions(one).branches[0]).length - 1,
    );
  },

  restart(size) {
    /** @type {Event[]} */
    const custom = times(size, (at) => ['custom', { step: at }]);
    /** @type {Event[]} */
    const again = [['metadata', { run_id: RUN_ID, attempt: 2 }], snapshot([])];
    return storing([], [...custom, ...again, ...custom], ({ heard }) => heard());
  },

  keys(size) {
    const state = Object.fromEntries(times(size, (at) => [`key${at}`, { at }]));
    return {
      events: times(10, (step) => ['values', { ...state, key0: step, messages: ASKED }]),
      count: ({ agent }) => Object.keys(agent.value()).length - 1,
    };
  },
};
