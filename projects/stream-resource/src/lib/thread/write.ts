import type { RunOutcome } from '../protocol/progress';
import { childController } from './abort';
import { Backoff } from './backoff';
import type { Job, JobContext } from './job';
import { showAhead } from './optimistic';
import type { Submission } from './submission';

const FETCH_ATTEMPTS = 3;

/** One `updateState()`. It is never repeated for the user, since a reducer would apply it twice. */
export class Write implements Job {
  readonly connection = 'idle';
  readonly #context: JobContext;
  readonly #abort: AbortController;

  constructor(
    context: JobContext,
    readonly submission: Submission,
  ) {
    this.#context = context;
    this.#abort = childController(context.thread.signal);
  }

  start(): void {
    const { submission } = this;
    // Only channels tell how a write merges, and at a fork not even they know what it merges into.
    if (submission.sender.channels && !submission.prepare) showAhead(this.#context.thread, submission);
    void this.#execute();
  }

  stop(): void {
    this.#settle({ status: 'stopped' });
  }

  async #execute(): Promise<void> {
    const { thread, history } = this.#context;
    const { submission } = this;
    const { sender, input: values, options, checkpointId } = submission;
    const { signal } = this.#abort;
    try {
      await submission.prepare?.(signal);
      await thread.create(sender, submission.messages, signal);
      await thread.call('updateState', { values, asNode: options.asNode, checkpointId }, signal, sender);
      const state = await new Backoff(thread, signal).repeat(() => thread.call('getState', {}, signal), FETCH_ATTEMPTS);
      thread.model.adopt(state, submission.prepare ? 'elsewhere' : 'idle');
      if (checkpointId) history.reset();
      this.#settle({ status: 'success' });
    } catch (error) {
      if (!signal.aborted) this.#settle({ status: 'error', error: thread.fail(error) });
    }
  }

  #settle(outcome: RunOutcome): void {
    const { thread, history, settle } = this.#context;
    const { conversation } = thread.model;
    this.#abort.abort();
    conversation.dropOptimistic();
    conversation.overlay.remove((draft) => !draft.isPaused);
    settle(outcome, () => history.afterRun(1));
  }
}
