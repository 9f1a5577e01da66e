import fc from 'fast-check';

export type Dialect = 'js' | 'older' | 'python' | 'aegra';

export const isPython = (dialect: Dialect) => dialect === 'python' || dialect === 'aegra';

export interface NodePlan {
  /** It first makes a model call that never reaches the state. */
  thinks: boolean;
  words: number;
  toolCalls: number;
  customEvents: number;
  /** The id of the stored answer: the streamed one, a new one that is streamed again or is not, or none. */
  storedId: 'same' | 'restated' | 'new' | 'none';
  /** A node asks until it is answered, and fails only once. */
  ending: 'returns' | 'asks' | 'fails' | 'asksTwice' | 'asksThenFails';
}

/** The steps that answer one message, each with its parallel nodes. */
export type TurnPlan = NodePlan[][];

/** The server, its graph and the network of one case. */
export interface World {
  dialect: Dialect;
  /** `whole`: a join ignores its position. `expired`: a run that is over has nothing to replay. */
  replay: 'rest' | 'whole' | 'expired';
  skipsIds: boolean;
  hidesRunId: boolean;
  /** The list of runs tells which interrupts each answered. Aegra's never does. */
  listsCommands?: boolean;
  throttle: false | number;
  latencyMs: number;
  /** Seeds the delays, the splits and the order of parallel nodes. */
  noise: number;
  turns: TurnPlan[];
}

/** The first is what a failing case shrinks to. */
export function weighted<T extends string>(weights: Partial<Record<T, number>>) {
  return fc.constantFrom(...(Object.keys(weights) as T[]).flatMap((name) => Array<T>(weights[name]!).fill(name)));
}

export const some = <T>(item: fc.Arbitrary<T>, maxLength: number) => fc.array(item, { minLength: 1, maxLength });

/** The fields of a `World` but for its turns. */
export const serverBehaviour = {
  dialect: fc.constantFrom<Dialect>('js', 'older', 'python', 'aegra'),
  replay: fc.constantFrom<World['replay']>('rest', 'whole', 'expired'),
  skipsIds: fc.boolean(),
  hidesRunId: fc.boolean(),
  throttle: fc.constantFrom<false | number>(false, 16),
  latencyMs: fc.constantFrom(1, 10, 40),
  noise: fc.nat(999),
};

/** Gives whole numbers below its argument, the same for the same seed. */
export type Random = (below: number) => number;

export function seeded(seed: number): Random {
  let state = seed + 1;
  return (below) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
}
