import { StreamResourceError } from '../protocol/error';
import { toList, type Values } from '../protocol/json';
import type { RunBody, ThreadState } from '../protocol/wire';
import { idOf, toWireMessage } from '../state/message';
import { pendingWritesOf, runIdOf, tasksOf } from '../state/tasks';
import { openCallsOf } from '../state/tool-calls';
import { runBody, type RunSettings, settingsOf } from './run-body';
import { activeRuns, cancelRun, unlessMissing } from './run-lookup';
import { readMark, RUN_KEY } from './stored-metadata';
import type { Submission } from './submission';
import type { Thread } from './thread';

/** Has the form of an interrupt's id, and is none. */
const NO_INTERRUPT = '0'.repeat(32);

/** Gets the server ready for a submission, and writes its request from what earlier runs have left. */
export class RunRequests {
  readonly #thread: Thread;
  /** The latest request, and the submission that will tell which run it made. */
  #last: { submission: Submission; body: RunBody } | undefined;
  #hasForked = false;

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  async prepare(submission: Submission, signal: AbortSignal): Promise<RunBody> {
    const thread = this.#thread;
    const existed = thread.exists;
    await thread.create(submission.sender, submission.messages, signal);
    if (existed) await this.#makeWay(submission, signal);
    const continued = submission.kind === 'continue' ? await this.#continuedSettings(signal) : undefined;
    const { checkpointId } = submission;
    const input = this.#withClosedCalls(submission);
    const answers = this.#withLostAnswers(submission);
    const body = runBody(thread.address.assistantId, { ...submission, input, answers }, continued);
    if (checkpointId) this.#hasForked = true;
    else if (await this.#mayForkStick(signal)) {
      body.config.configurable = { checkpoint_id: '', ...body.config.configurable };
    }
    return body;
  }

  /** The server has stored the input of this request. */
  applied(submission: Submission, body: RunBody | undefined): void {
    this.#last = body && { submission, body };
    if (body) this.#hasForked = !!submission.checkpointId;
  }

  /** Aegra ignores the strategy, so it is applied here to runs that this page does not follow. */
  async #makeWay({ options, sender, key }: Submission, signal: AbortSignal): Promise<void> {
    const strategy = options.multitaskStrategy ?? sender.multitaskStrategy;
    if (strategy === 'enqueue') return;
    for (const run of await activeRuns(this.#thread, signal)) {
      if (readMark(run, RUN_KEY) === key) return;
      if (strategy === 'reject') throw busyError();
      await cancelRun(this.#thread, run.run_id, strategy, signal);
    }
  }

  /** Servers forget a run's `context` when it pauses, so it is sent again. */
  async #continuedSettings(signal: AbortSignal): Promise<RunSettings | undefined> {
    const thread = this.#thread;
    const runId = runIdOf(thread.model.head ?? {});
    const last = this.#last;
    // A resume that pauses again writes no checkpoint, so the state still names the run before it.
    if (last && (!runId || runId === last.submission.runId || last.submission.kind === 'continue')) {
      return { config: { ...last.body.config, metadata: undefined }, context: last.body.context };
    }
    const run = runId && thread.can('getRun') && (await thread.call('getRun', { runId }, signal).catch(unlessMissing));
    return run ? settingsOf(run) : undefined;
  }

  /**
   * Older JS servers keep a fork's checkpoint in the thread's config, and start each later run from it until an empty id
   * clears it. Python would take that for a replay, so it goes only to a JS server, and only after a fork.
   */
  async #mayForkStick(signal: AbortSignal): Promise<boolean> {
    const thread = this.#thread;
    let { head } = thread.model;
    if (!head && this.#hasForked && thread.can('getState')) head = await thread.call('getState', {}, signal);
    if (!head || !isFromJsServer(head)) return false;
    if (this.#hasForked) return true;
    // A write records no config, so the last run's checkpoint has to tell.
    if (head.metadata?.source === 'update') {
      const runs = await thread
        .call('getHistory', { limit: 1, metadata: { source: 'loop' } }, signal)
        .catch(() => null);
      // In doubt the id is cleared, since the other choice loses turns.
      if (!runs) return true;
      [head] = runs;
    }
    // An empty id counts too: a later fork that wrote no checkpoint may have stuck since.
    return typeof head?.metadata?.['checkpoint_id'] === 'string';
  }

  /** A step that was answered and cut short must not ask again. */
  #withLostAnswers({ kind, answers, options, checkpointId }: Submission): Values | undefined {
    if (kind !== 'continue' || options.command?.goto) return answers;
    const lost = tasksOf(this.#thread.model.head ?? {}).flatMap((task) => task.answers ?? []);
    const all = Object.assign({}, ...lost, answers) as Values;
    if (Object.keys(all).length) return all;
    // At a named checkpoint, only a resume keeps the stored answers. Repeating one could answer the next question.
    return lost.length && checkpointId ? { [NO_INTERRUPT]: null } : undefined;
  }

  #withClosedCalls({ kind, sender, input, messages }: Submission): Values | null {
    if (kind !== 'send' || !sender.closeToolCalls || !messages.length) return input;
    const { conversation, head, messagesKey } = this.#thread.model;
    const stored = conversation.transcript.messages;
    const given = toList(input![messagesKey]);
    // New input discards the unfinished step, and with it the results of the calls that had finished.
    const unsaved = new Set(pendingWritesOf(head ?? {}).flatMap((write) => toList(write[messagesKey]).map(idOf)));
    const finished = stored.filter(({ type, id }) => type === 'tool' && id && unsaved.has(id)).map(toWireMessage);
    const results = openCallsOf(stored)
      .filter(({ id }) => !messages.some((message) => message.tool_call_id === id))
      .map(({ id, name }) => ({
        type: 'tool',
        // Made of the call's id, so that a second try replaces the first.
        id: `closed-${stored.findLast(({ type }) => type === 'ai')?.id ?? stored.length}-${id}`,
        tool_call_id: id,
        name,
        status: 'error',
        content: 'This tool call was cancelled before it returned a result.',
      }));
    const at = Math.max(
      0,
      given.findIndex((message) => idOf(message) === messages[0]!.id),
    );
    return { ...input, [messagesKey]: [...given.slice(0, at), ...finished, ...results, ...given.slice(at)] };
  }
}

/** Python servers leave an absent `checkpoint_map` out, and repeat the checkpoint's id at the top. */
function isFromJsServer(state: Partial<ThreadState>): boolean {
  return state.checkpoint?.checkpoint_map === null && !('checkpoint_id' in state);
}

export function busyError(): StreamResourceError {
  return new StreamResourceError('busy', 'The thread has an active run. Wait for it to end, or call stop().');
}
