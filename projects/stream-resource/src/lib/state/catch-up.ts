import { asString, isRecord, toList, type Values } from '../protocol/json';
import type { ThreadState } from '../protocol/wire';
import { idOf } from './message';
import { isEqual } from './share';
import { checkpointIdOf, pendingWritesOf, runIdOf, tasksOf, valuesOf } from './tasks';

/**
 * A joined run replays from its start, while the state that we fetched may be many steps in. This tells which events
 * that state already covers, so that the view does not rewind.
 */
export class CatchUp {
  isDone = false;
  readonly #state: ThreadState;
  readonly #messagesKey: string;
  /** The fetched state was written by this run, so the replay is sure to pass it. */
  readonly #isOfRun: boolean;
  #isFromStart = false;
  #isBehind = false;
  /** The checkpoint of the snapshot that comes next. Only the JS server says. */
  #checkpointId: unknown;

  constructor(state: ThreadState, runId: string, messagesKey: string) {
    this.#state = state;
    this.#messagesKey = messagesKey;
    this.#isOfRun = runIdOf(state) === runId;
    this.isDone = !this.#isOfRun && !!runIdOf(state);
  }

  covers(mode: string, path: string, data: unknown): boolean {
    if (mode === 'metadata') this.#isFromStart = true;
    else if (mode === 'messages') return this.#isBehind && !this.#reach(this.#isInFlight(toList(data)[1]));
    else if (path || !isRecord(data)) return false;
    else if (mode === 'values') return (this.#isBehind = !this.#reach(!this.#isOlder(data)));
    else if (mode === 'checkpoints') {
      this.#checkpointId = data['id'];
      this.#reach(data['parent_id'] === checkpointIdOf(this.#state));
    } else if (mode === 'updates' && !this.#checkpointId && pendingWritesOf(this.#state).length) {
      // With a sibling's writes in it, the state equals no snapshot. The next one is past it.
      this.#reach(tasksOf(this.#state).some(({ name }) => name in data));
    }
    return false;
  }

  #reach(isReached: boolean): boolean {
    return (this.isDone ||= isReached);
  }

  #isInFlight(metadata: unknown): boolean {
    const task = isRecord(metadata) && asString(metadata['langgraph_checkpoint_ns']);
    return !!task && tasksOf(this.#state).some(({ id }) => task.includes(id));
  }

  #isOlder(snapshot: Values): boolean {
    const values = valuesOf(this.#state);
    if ('__interrupt__' in snapshot || isEqual(values, snapshot)) return false;
    const isSure = this.#isOfRun && this.#isFromStart;
    if (isSure && this.#checkpointId) return true;
    const [fetched, replayed] = [toList(values[this.#messagesKey]), toList(snapshot[this.#messagesKey])];
    const fits = replayed.length < fetched.length || (isSure && replayed.length === fetched.length);
    return fits && replayed.every((message, at) => idOf(message) === idOf(fetched[at]));
  }
}
