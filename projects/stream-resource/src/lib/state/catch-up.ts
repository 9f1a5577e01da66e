import { asString, isRecord, toList, type Values } from '../protocol/json';
import type { ThreadState } from '../protocol/wire';
import { idOf } from './message';
import { isEqual } from './share';
import { checkpointIdOf, hasWritten, pendingWritesOf, runIdOf, type Task, tasksOf, valuesOf } from './tasks';

/**
 * A joined run replays from its start, while the state that we fetched may be many steps in. This tells which events
 * that state already covers, so that the view does not rewind.
 */
export class CatchUp {
  readonly #state: ThreadState;
  readonly #messagesKey: string;
  /** The fetched state was written by this run, so the replay is sure to pass it. */
  readonly #isOfRun: boolean;
  /** The tasks whose writes the state shows ahead of any snapshot. */
  readonly #finished: Task[];
  #isReached: boolean;
  #isFromStart = false;
  #isBehind = false;
  #hasAsked = false;
  /** How many messages the latest snapshot of the replay held. */
  #replayed = 0;
  /** The checkpoint of the snapshot that comes next. Only the JS server says. */
  #checkpointId: unknown;

  constructor(state: ThreadState, runId: string, messagesKey: string) {
    this.#state = state;
    this.#messagesKey = messagesKey;
    this.#isOfRun = runIdOf(state) === runId;
    this.#isReached = !this.#isOfRun && !!runIdOf(state);
    this.#finished = tasksOf(state).filter(hasWritten);
  }

  get isDone(): boolean {
    return this.#isReached && !this.#finished.length;
  }

  covers(mode: string, path: string, data: unknown): boolean {
    const task = mode === 'messages' ? taskOf(data) : undefined;
    if (this.#finished.some((finished) => isWithin(task, finished))) return true;
    const asks = !path && isRecord(data) && '__interrupt__' in data;
    // Python repeats an interrupt in a snapshot, which lacks what the finished tasks wrote.
    if (asks && mode === 'values' && this.#hasAsked && this.#finished.length) return true;
    this.#hasAsked ||= asks && mode === 'updates';
    if (this.#isReached) return false;
    if (mode === 'metadata') this.#isFromStart = true;
    else if (mode === 'messages') {
      return this.#isBehind && !this.#reach(tasksOf(this.#state).some((listed) => isWithin(task, listed)));
    } else if (path || !isRecord(data)) return false;
    else if (mode === 'values') return (this.#isBehind = !this.#reach(!this.#isOlder(data)));
    else if (mode === 'checkpoints') {
      this.#checkpointId = data['id'];
      this.#reach(data['parent_id'] === checkpointIdOf(this.#state));
    } else if (mode === 'updates' && !this.#checkpointId && this.#finished.length) {
      // With a sibling's writes in it, the state equals no snapshot. The next one is past it.
      const written = pendingWritesOf(this.#state).flatMap((write) => this.#messagesIn(write));
      const isAtStep = this.#replayed + written.length >= this.#messagesIn(valuesOf(this.#state)).length;
      this.#reach(isAtStep && tasksOf(this.#state).some(({ name }) => name in data));
    }
    return false;
  }

  #reach(isReached: boolean): boolean {
    return (this.#isReached ||= isReached);
  }

  #messagesIn(values: Values): readonly unknown[] {
    return toList(values[this.#messagesKey]);
  }

  #isOlder(snapshot: Values): boolean {
    const values = valuesOf(this.#state);
    if ('__interrupt__' in snapshot || isEqual(values, snapshot)) return false;
    const isSure = this.#isOfRun && this.#isFromStart;
    if (isSure && this.#checkpointId) return true;
    const [fetched, replayed] = [this.#messagesIn(values), this.#messagesIn(snapshot)];
    this.#replayed = replayed.length;
    const fits = replayed.length < fetched.length || (isSure && replayed.length === fetched.length);
    return fits && replayed.every((message, at) => idOf(message) === idOf(fetched[at]));
  }
}

/** Whether a `langgraph_checkpoint_ns` is that of the task, or of one in its subgraph. */
export function isWithin(namespace: string | undefined, { id }: Task): boolean {
  return !!namespace?.includes(id);
}

function taskOf(token: unknown): string | undefined {
  const metadata = toList(token)[1];
  return isRecord(metadata) ? asString(metadata['langgraph_checkpoint_ns']) : undefined;
}
