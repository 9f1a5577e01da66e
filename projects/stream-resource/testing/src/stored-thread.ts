import type { Interrupt, MessageInput, ThreadInfo, ThreadState } from 'stream-resource';
import { mergeMessages, toWireMessage, typeOf } from 'stream-resource/internal/client';
import { toList, uuid } from 'stream-resource/internal';

export type Values = Record<string, unknown>;

export interface Task {
  name: string;
  id?: string;
  interrupts?: Interrupt[];
  result?: Values;
  state?: { values: Values; tasks: Task[] };
}

/** A thread that the server holds before the test begins. */
export interface ThreadSeed {
  /** Default: a new UUID. */
  threadId?: string;
  /** Needed for `threadsResource()` to list it by assistant. */
  assistantId?: string;
  title?: string;
  metadata?: Record<string, unknown>;
  /** Each of the user's messages starts a turn, with the checkpoints that `edit()` and `regenerate()` need. */
  messages?: readonly MessageInput[];
  /** The rest of the state. */
  values?: object;
  /** The values of the interrupts at which it is paused. */
  interrupts?: readonly unknown[];
}

/** What the test server holds of a thread. */
export interface StoredThread {
  threadId: string;
  metadata: Record<string, unknown>;
  /** The latest state. */
  values: Record<string, unknown>;
}

/** The node that all of a test's events come from, unless it names another. */
export const NODE = 'agent';

/** A thread on the test server: a tree of checkpoints. */
export class ThreadRecord {
  /** Oldest first. */
  readonly checkpoints: ThreadState[] = [];
  status = 'idle';
  readonly #createdAt = new Date().toISOString();
  #updatedAt = this.#createdAt;

  /** @param onTouch It has become the most recently updated thread. */
  constructor(
    readonly id: string,
    public metadata: Values,
    readonly messagesKey: string,
    private readonly onTouch: () => void,
  ) {}

  get head(): ThreadState | undefined {
    return this.checkpoints.at(-1);
  }

  get info(): ThreadInfo {
    const { id, status, metadata } = this;
    const interrupts = Object.fromEntries((this.head?.tasks ?? []).map((task) => [task.id, task.interrupts]));
    return { thread_id: id, status, metadata, interrupts, created_at: this.#createdAt, updated_at: this.#updatedAt };
  }

  at(checkpointId: string | undefined): ThreadState | undefined {
    return checkpointId ? this.checkpoints.find((state) => idOf(state) === checkpointId) : this.head;
  }

  touch(status = this.status): void {
    this.status = status;
    // A test is faster than the clock, and a list tells by this date that a thread has changed.
    this.#updatedAt = new Date(Math.max(Date.now(), Date.parse(this.#updatedAt) + 1)).toISOString();
    this.onTouch();
  }

  seed({ messages = [], values, interrupts = [] }: ThreadSeed): void {
    const { [this.messagesKey]: inValues, ...rest } = (values ?? {}) as Values;
    const all = [...toList(inValues), ...messages].map(toWireMessage);
    if (!all.length && (values || interrupts.length)) this.commit(this.head, rest);
    for (const message of all) {
      const update = { ...rest, [this.messagesKey]: [message] };
      if (typeOf(message) === 'human') this.receive(this.head, update);
      else this.commit(this.head, update);
    }
    if (!interrupts.length) return;
    setTasks(this.head!, [{ name: NODE, interrupts: interrupts.map((value) => ({ id: uuid(), value })) }]);
    this.status = 'interrupted';
  }

  /** As on a real server, one checkpoint records a run's input and the next holds it. */
  receive(parent: ThreadState | undefined, input: Values, metadata: Values = {}): ThreadState {
    const recorded = this.commit(parent, {}, { ...metadata, source: 'input' });
    setTasks(recorded, [{ name: '__start__', result: input }]);
    return this.commit(recorded, input, metadata);
  }

  /** Adds a checkpoint. Messages merge by id, as with LangGraph's own reducer, and other keys are replaced. */
  commit(parent: ThreadState | undefined, update: Values, metadata: Values = {}): ThreadState {
    const key = this.messagesKey;
    const before = parent?.values ?? {};
    return this.store(parent, { ...before, ...update, [key]: addMessages(before[key], update[key]) }, metadata);
  }

  /** Adds a checkpoint with exactly these values. */
  store(parent: ThreadState | undefined, values: Values, metadata: Values): ThreadState {
    const step = Number(parent?.metadata?.['step'] ?? -2) + 1;
    const state: ThreadState = {
      values: overTheWire(values),
      next: [],
      tasks: [],
      metadata: { source: 'loop', step, ...metadata },
      created_at: new Date().toISOString(),
      checkpoint: { thread_id: this.id, checkpoint_ns: '', checkpoint_id: uuid(), checkpoint_map: null },
      parent_checkpoint: parent?.checkpoint ?? null,
    };
    this.checkpoints.push(state);
    return state;
  }
}

export function idOf(state: ThreadState | undefined): string | undefined {
  return state?.checkpoint.checkpoint_id ?? undefined;
}

/** A copy with only what JSON can carry, so that a test and the library never share an object. */
export function overTheWire<Value>(value: Value): Value {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}

/** Sets the step that a checkpoint stands before. */
export function setTasks(state: ThreadState, tasks: readonly Task[]): void {
  state.next = tasks.filter(({ name, result }) => !result || name === '__start__').map(({ name }) => name);
  state.tasks = overTheWire(
    tasks.map((task) => ({ id: uuid(), interrupts: [], ...task })),
  ) as unknown as ThreadState['tasks'];
}

function addMessages(stored: unknown, added: unknown): Values[] {
  const update = toList(added)
    .map(toWireMessage)
    .map((given) => {
      const { role, ...fields } = given;
      return { ...fields, type: typeOf(given), id: given['id'] ?? uuid() };
    });
  return mergeMessages(toList(stored) as Values[], update);
}
