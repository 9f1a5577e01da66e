import { asString, isRecord, type Snapshot, type Task, toList, type Values } from 'stream-resource/internal';
import { idOf, INTERRUPT, isEqual, withinAny } from 'stream-resource/internal/client';

type Fetched = Omit<Snapshot, 'state'>;

/**
 * A joined run replays from its start, while the state that we fetched may be many steps in. This tells which events
 * that state already covers, so that the view does not rewind.
 */
export class CatchUp {
  readonly #fetched: Fetched;
  readonly #tasks: Task[];
  readonly #messagesKey: string;
  /** The fetched state was written by this run, so the replay is sure to pass it. */
  readonly #isOfRun: boolean;
  /** The tasks whose writes the state shows ahead of any snapshot. */
  readonly #finished: Task[];
  readonly #isInFinished: ReturnType<typeof withinAny>;
  readonly #isInListed: ReturnType<typeof withinAny>;
  #isReached: boolean;
  #isFromStart = false;
  #isBehind = false;
  #hasAsked = false;
  /** How many messages the latest snapshot of the replay held. */
  #replayed = 0;
  /** The checkpoint of the snapshot that comes next. Only the JS server says. */
  #checkpointId: unknown;

  constructor(fetched: Fetched, runId: string, messagesKey: string) {
    this.#fetched = fetched;
    this.#tasks = fetched.tasks ?? [];
    this.#messagesKey = messagesKey;
    this.#isOfRun = fetched.runId === runId;
    this.#isReached = !this.#isOfRun && !!fetched.runId;
    this.#finished = this.#tasks.filter(({ writes }) => writes);
    this.#isInFinished = withinAny(this.#finished);
    this.#isInListed = withinAny(this.#tasks);
  }

  get isDone(): boolean {
    return this.#isReached && !this.#finished.length;
  }

  covers(mode: string, path: string, data: unknown): boolean {
    if (mode === 'messages') return this.#coversToken(taskOf(data));
    if (path || !isRecord(data)) return false;
    if (mode === 'values') return this.#coversSnapshot(data);
    if (mode === 'metadata') this.#isFromStart = true;
    else if (mode === 'updates') this.#hearUpdate(data);
    else if (mode === 'checkpoints') {
      this.#checkpointId = data['id'];
      this.#reach(data['parent_id'] === this.#fetched.checkpointId);
    }
    return false;
  }

  #coversToken(task: string | undefined): boolean {
    return this.#isInFinished(task) || (this.#isBehind && !this.#reach(this.#isInListed(task)));
  }

  #coversSnapshot(snapshot: Values): boolean {
    // Python repeats an interrupt in a snapshot, which lacks what the finished tasks wrote.
    if (INTERRUPT in snapshot && this.#hasAsked && this.#finished.length) return true;
    return !this.#isReached && (this.#isBehind = !this.#reach(!this.#isOlder(snapshot)));
  }

  #hearUpdate(outputs: Values): void {
    this.#hasAsked ||= INTERRUPT in outputs;
    if (this.#isReached || this.#checkpointId || !this.#finished.length) return;
    // With a sibling's writes in it, the state equals no snapshot. The next one is past it.
    const written = this.#finished.flatMap(({ writes }) => this.#messagesIn(writes!));
    const isAtStep = this.#replayed + written.length >= this.#messagesIn(this.#fetched.values).length;
    this.#reach(isAtStep && this.#tasks.some(({ name }) => name in outputs));
  }

  #reach(isReached: boolean): boolean {
    return (this.#isReached ||= isReached);
  }

  #messagesIn(values: Values): readonly unknown[] {
    return toList(values[this.#messagesKey]);
  }

  #isOlder(snapshot: Values): boolean {
    const { values } = this.#fetched;
    if (INTERRUPT in snapshot || isEqual(values, snapshot)) return false;
    const isSure = this.#isOfRun && this.#isFromStart;
    if (isSure && this.#checkpointId) return true;
    const [fetched, replayed] = [this.#messagesIn(values), this.#messagesIn(snapshot)];
    this.#replayed = replayed.length;
    const fits = replayed.length < fetched.length || (isSure && replayed.length === fetched.length);
    return fits && replayed.every((message, at) => idOf(message) === idOf(fetched[at]));
  }
}

function taskOf(token: unknown): string | undefined {
  const metadata = toList(token)[1];
  return isRecord(metadata) ? asString(metadata['langgraph_checkpoint_ns']) : undefined;
}
