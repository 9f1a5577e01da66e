import fc from 'fast-check';
import { serverBehaviour, type NodePlan, some, weighted, type World } from '../world';

const ACTIONS = {
  send: 8,
  type: 4,
  editDocument: 4,
  stop: 2,
  retry: 2,
  discard: 1,
  newChat: 2,
  switchThread: 2,
  replaceComponent: 2,
  reload: 6,
  reopen: 2,
  duplicate: 1,
  expire: 2,
  changeUser: 2,
  signOut: 1,
};

export type Action = keyof typeof ACTIONS;

export interface Step {
  /** In ms, or until nothing more happens. */
  after: number | 'rest';
  /** Which tab or thread, counted from the last. */
  tab: number;
  pick: number;
  /** It lasts until the tab's next step. */
  mishap: 'none' | 'offline' | 'loseRequest' | 'loseResponse' | 'fullStorage';
  action: Action;
}

export interface Scenario extends World {
  protocol: 'langgraph' | 'ag-ui';
  /** Without `userKey`, a cookie signs the user in, and a change of user loads the page anew. */
  hasUserKey: boolean;
  storageMs: number;
  script: Step[];
}

const node = fc.record<NodePlan>({
  thinks: fc.constant(false),
  words: fc.nat(6),
  toolCalls: fc.constant(0),
  customEvents: fc.constant(0),
  storedId: fc.constant('same'),
  ending: weighted({ returns: 8, fails: 1 }),
});

const step = fc.record<Step>({
  after: fc.oneof(fc.constant('rest' as const), fc.nat(5), fc.nat(150), fc.nat(1500)),
  tab: fc.constantFrom(0, 0, 1, 2),
  pick: fc.nat(2),
  mishap: weighted<Step['mishap']>({ none: 10, offline: 3, loseRequest: 1, loseResponse: 2, fullStorage: 1 }),
  action: weighted(ACTIONS),
});

export const scenarios: fc.Arbitrary<Scenario> = fc.record({
  ...serverBehaviour,
  protocol: fc.constantFrom('langgraph', 'ag-ui'),
  hasUserKey: fc.boolean(),
  storageMs: fc.constantFrom(1, 8),
  turns: some(some(some(node, 1), 1), 2),
  script: fc.array(step, { minLength: 1, maxLength: 14, size: 'max' }),
});
