import fc from 'fast-check';
import { serverBehaviour, type NodePlan, some, weighted, type World } from '../world';

export type Action =
  | 'send'
  | 'answer'
  | 'answerAll'
  | 'answerByCommand'
  | 'continue'
  | 'write'
  | 'edit'
  | 'regenerate'
  | 'retry'
  | 'retryUnsent'
  | 'discard'
  | 'stop'
  | 'disconnect'
  | 'reload'
  | 'refresh'
  | 'switch'
  | 'changeUser'
  | 'changeUserAndComponent';

/** What the network does just before an action. `offline` lasts until the tab's next step. */
export type Mishap = 'none' | 'offline' | 'loseRequest' | 'loseResponse' | 'reset';

export interface Step {
  /** In ms, or until nothing more happens. */
  after: number | 'rest';
  /** The second tab opens, on the first one's thread, when the first message has been answered. */
  tab: 0 | 1;
  mishap: Mishap;
  action: Action;
  /** Which interrupt, message, unsent entry or thread the action takes, counted from the last. */
  pick: number;
}

export interface Scenario extends World {
  /** The thread is in the `threadId` option, as from a URL, and so stays there for the next user. */
  namesThread: boolean;
  /** The tabs have Web Locks and a broadcast. */
  sharesBrowser: boolean;
  /** The page shows `history()` and `versions()`. */
  readsHistory: boolean;
  /** The first message is sent before them. */
  script: Step[];
}

type Weights<T extends string> = Partial<Record<T, number>>;

const ANYTHING: Weights<Action> = {
  send: 3,
  retry: 3,
  answer: 2,
  stop: 2,
  switch: 2,
  answerAll: 1,
  answerByCommand: 1,
  continue: 1,
  write: 1,
  edit: 1,
  regenerate: 1,
  retryUnsent: 1,
  discard: 1,
  disconnect: 1,
  reload: 1,
  refresh: 1,
};

function failsThenRetries([first, mishap, next]: [Step, Mishap, Step]): Step[] {
  return [
    { ...first, mishap },
    { ...next, tab: first.tab, action: 'retry' },
  ];
}

function hasSecondThoughts([first, mishap, next]: [Step, Mishap, Step]): Step[] {
  return [
    { ...first, mishap },
    { ...first, after: next.after, mishap: next.pick ? 'none' : mishap },
    { ...first, after: 'rest', mishap: 'none', action: 'retry' },
  ];
}

/** A fault takes several related steps, which an even mix would seldom bring together. So each case has a theme. */
function themed(actions: Weights<Action>, endings: Weights<NodePlan['ending']>, tabs: Step['tab'][]) {
  const node = fc.record<NodePlan>({
    thinks: fc.constant(false),
    words: fc.nat(2),
    toolCalls: fc.constantFrom(0, 0, 0, 0, 1),
    customEvents: fc.constant(0),
    storedId: fc.constant('same'),
    ending: weighted(endings),
  });
  const step = fc.record<Step>({
    after: fc.oneof(fc.constant('rest' as const), fc.constant('rest' as const), fc.nat(60), fc.nat(400)),
    tab: fc.constantFrom(...tabs),
    mishap: weighted<Mishap>({ none: 8, offline: 3, loseRequest: 2, loseResponse: 2, reset: 1 }),
    action: weighted({ ...ANYTHING, ...actions }),
    pick: fc.constantFrom(0, 0, 0, 1, 2),
  });
  const failure = weighted<Mishap>({ offline: 2, loseRequest: 1, loseResponse: 1 });
  const move = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(step) },
    { weight: 1, arbitrary: fc.tuple(step, failure, step).map(failsThenRetries) },
    { weight: 1, arbitrary: fc.tuple(step, failure, step).map(hasSecondThoughts) },
  );
  return fc.record({
    ...serverBehaviour,
    listsCommands: fc.constant(true),
    namesThread: fc.boolean(),
    sharesBrowser: fc.boolean(),
    readsHistory: fc.constantFrom(false, false, true),
    turns: some(some(some(node, 2), 2), 2),
    script: some(move, 6).map((moves) => moves.flat()),
  });
}

const ASKING = { asks: 4, asksTwice: 4, returns: 1, asksThenFails: 1 };
const MIXED = { returns: 8, asks: 3, asksTwice: 1, fails: 1 };

export const scenarios: fc.Arbitrary<Scenario> = fc.oneof(
  themed({ answer: 24, retry: 10, stop: 4 }, ASKING, [0]),
  themed({ answer: 24, retry: 5, send: 5, write: 3 }, ASKING, [0, 1]),
  themed({ write: 16, retry: 8, stop: 5, send: 6, retryUnsent: 3 }, MIXED, [0]),
  themed({ edit: 12, regenerate: 12, retry: 10 }, MIXED, [0]),
  themed({ send: 14, switch: 8, retryUnsent: 5, discard: 4 }, MIXED, [0]),
  themed({ changeUser: 6, changeUserAndComponent: 4, send: 10, switch: 4 }, MIXED, [0]),
  themed({ send: 6, write: 6, edit: 3, regenerate: 3, answer: 5, changeUser: 1 }, MIXED, [0, 1]),
);
