import fc from 'fast-check';
import { serverBehaviour, type NodePlan, some, weighted, type World } from './world';

export type Action =
  | 'send'
  | 'sendInterrupting'
  | 'sendRollingBack'
  | 'sendRejecting'
  | 'resume'
  | 'stop'
  | 'disconnect'
  | 'reload'
  | 'retry'
  | 'refresh'
  | 'switch'
  | 'reset'
  | 'cut'
  | 'stall'
  | 'outage'
  | 'longOutage'
  | 'loseRequest'
  | 'loseResponse'
  | 'restart';

export interface Scenario extends World {
  /** Each action follows a wait in ms. The first message is sent before them. */
  script: [number, Action][];
}

const node: fc.Arbitrary<NodePlan> = fc.record({
  thinks: fc.constantFrom(false, false, true),
  words: fc.nat(5),
  toolCalls: fc.constantFrom(0, 0, 0, 1, 2),
  customEvents: fc.nat(2),
  storedId: weighted({ same: 4, restated: 1, new: 1, none: 1 }),
  ending: weighted({ returns: 8, asks: 2, fails: 1 }),
});

const action = weighted<Action>({
  send: 6,
  reset: 3,
  cut: 3,
  stop: 3,
  retry: 3,
  resume: 3,
  refresh: 3,
  reload: 2,
  switch: 2,
  disconnect: 1,
  stall: 1,
  outage: 1,
  longOutage: 1,
  loseRequest: 1,
  loseResponse: 2,
  restart: 2,
  sendInterrupting: 1,
  sendRollingBack: 1,
  sendRejecting: 1,
});

export const scenarios: fc.Arbitrary<Scenario> = fc.record({
  ...serverBehaviour,
  turns: some(some(some(node, 2), 3), 3),
  script: fc.array(fc.tuple(fc.oneof(fc.nat(150), fc.nat(150), fc.nat(900)), action), { maxLength: 10 }),
});
