import fc from 'fast-check';

export type Dialect = 'js' | 'older' | 'python' | 'aegra';

export interface NodePlan {
  /** It first makes a model call that never reaches the state. */
  thinks: boolean;
  words: number;
  toolCalls: number;
  customEvents: number;
  /** The id of the stored answer: the streamed one, a new one that is streamed again or is not, or none. */
  storedId: 'same' | 'restated' | 'new' | 'none';
  /** A node asks until it is answered, and fails only once. */
  ending: 'returns' | 'asks' | 'fails';
}

/** The steps that answer one message, each with its parallel nodes. */
export type TurnPlan = NodePlan[][];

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

export interface Scenario {
  dialect: Dialect;
  /** `whole`: a join ignores its position. `expired`: a run that is over has nothing to replay. */
  replay: 'rest' | 'whole' | 'expired';
  skipsIds: boolean;
  hidesRunId: boolean;
  throttle: false | number;
  latencyMs: number;
  /** Seeds the delays, the splits and the order of parallel nodes. */
  noise: number;
  turns: TurnPlan[];
  /** Each action follows a wait in ms. The first message is sent before them. */
  script: [number, Action][];
}

/** The first is what a failing case shrinks to. */
function weighted<T extends string>(weights: Record<T, number>) {
  return fc.constantFrom(...(Object.keys(weights) as T[]).flatMap((name) => Array<T>(weights[name]).fill(name)));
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

const some = <T>(item: fc.Arbitrary<T>, maxLength: number) => fc.array(item, { minLength: 1, maxLength });

export const scenarios: fc.Arbitrary<Scenario> = fc.record({
  dialect: fc.constantFrom('js', 'older', 'python', 'aegra'),
  replay: fc.constantFrom('rest', 'whole', 'expired'),
  skipsIds: fc.boolean(),
  hidesRunId: fc.boolean(),
  throttle: fc.constantFrom<false | number>(false, 16),
  latencyMs: fc.constantFrom(1, 10, 40),
  noise: fc.nat(999),
  turns: some(some(some(node, 2), 3), 3),
  script: fc.array(fc.tuple(fc.oneof(fc.nat(150), fc.nat(150), fc.nat(900)), action), { maxLength: 10 }),
});

/** Gives whole numbers below its argument, the same for the same seed. */
export type Random = (below: number) => number;

export function seeded(seed: number): Random {
  let state = seed + 1;
  return (below) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
}
