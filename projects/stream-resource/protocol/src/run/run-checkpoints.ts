import { StreamResourceError } from 'stream-resource';
import { isRejection, questionsOf, withAnswersAsResults, withRejectedCalls } from '../conversation/questions';
import type { Conversation } from '../conversation/types';
import { valuesOf } from '../conversation/values';
import { type AgentEvent, describe, isEqual, type RunEnd } from '../engine';
import { type Checkpoint, pendingQuestions, type Standing } from '../store/checkpoint';
import type { LocalThread } from '../store/local-thread';
import { interruptsOf } from '../store/snapshots';
import { type Plan, waitsForAnswer } from './plan';
import { RunFold } from './run-fold';

export interface RunPlace {
  runId: string;
  thread: LocalThread;
  /** The checkpoint that the run builds on. */
  from: Checkpoint;
  branchId: string | undefined;
  plan: Plan;
  /** The plan's, with `initialValues` under it. */
  state: unknown;
  messagesKey: string;
  toolNames: string[];
  /** Its message has been sent to the server before, in a run that is now retried or forked. */
  isRepeat: boolean;
  save(): void;
}

const SILENT =
  'The agent ended the run without an answer. A server that keeps its own history may skip a message that it has ' +
  'seen, so send it as a new one.';

/** The checkpoints that one run adds to its thread. */
export class RunCheckpoints {
  /** The view of the run's input. */
  readonly start: AgentEvent;
  readonly #place: RunPlace;
  #last: Checkpoint;

  constructor(place: RunPlace) {
    this.#place = place;
    this.#last = place.from;
    this.start = this.#snapshot(place.plan.conversation);
  }

  createFold(): RunFold {
    const { plan, state } = this.#place;
    const { conversation, answers = [] } = plan;
    const rejected = plan.movesOn ? [] : answers.filter(isRejection);
    const messages = rejected.length ? withRejectedCalls(conversation.messages, rejected) : conversation.messages;
    return new RunFold(
      { ...conversation, messages, state },
      this.#place,
      rejected.map(({ callId }) => callId),
    );
  }

  /** No server can be asked whether a request has arrived, so an approval is noted before it goes out. */
  storeApprovals(): void {
    const { thread, from, plan, runId } = this.#place;
    const approved = new Set(
      plan.answers?.map((answer) => answer.kind === 'approval' && !isRejection(answer) && answer.id),
    );
    if (from.runId === runId || !pendingQuestions(from).some(({ id }) => approved.has(id))) return;
    const questions = from.questions!.map((asked) =>
      approved.has(asked.id) ? { ...asked, mayBeApproved: true } : asked,
    );
    this.#add(thread.contentOf(from), { questions, answers: from.answers });
  }

  /** The server has refused the request, so it has acted on nothing. */
  erase(): void {
    const { thread, runId, from, save } = this.#place;
    if (this.#last === from) return;
    thread.removeRun(runId);
    this.#last = from;
    save();
  }

  storeInput(): void {
    const { thread, from, plan } = this.#place;
    const { conversation, held, answers } = plan;
    const before = thread.contentOf(from);
    // Apart from the message, so that an edit of that forks after the keys that came with it.
    const bringsBoth = plan.movesOn && conversation.state !== before.state && conversation.messages !== before.messages;
    if (bringsBoth) this.#add({ ...conversation, messages: before.messages }, {});
    this.#add(conversation, { ...held, unfinished: answers && true });
  }

  /** For a run that is under way, or with `end`, cut short. */
  storeConfirmed(fold: RunFold, end?: RunEnd): void {
    const { thread, plan, runId } = this.#place;
    const stored = this.#last.runId === runId ? thread.contentOf(this.#last) : plan.conversation;
    const confirmed = fold.confirmed();
    // A replay that is cut off too must not take back a result that it had not got to.
    const isBehind = resultsIn(confirmed) < resultsIn(stored) && !fold.hasSnapshot;
    const held = fold.hasProgressed || isBehind ? {} : plan.held;
    const error = end?.status === 'error' ? describe(end.problem) : undefined;
    this.#add(isBehind ? stored : confirmed, {
      ...held,
      error,
      unfinished: true,
      stopped: end?.status === 'cancelled' || undefined,
    });
  }

  /** Returns how the run has ended, and the events that show it. */
  storeEnd(fold: RunFold): { end: RunEnd; events: AgentEvent[] } {
    const { plan, toolNames } = this.#place;
    const finished = fold.finished();
    // Some servers send no result for a call that they have dealt with after an approval. Where one has come, an
    // open call with that id is a new one.
    const settled = (plan.answers ?? []).filter(
      ({ callId }) =>
        !fold.asked.some((again) => again.callId === callId) &&
        resultsIn(finished, callId) <= resultsIn(plan.conversation, callId),
    );
    const conversation = {
      ...finished,
      messages: withAnswersAsResults(finished.messages, plan.movesOn ? [] : settled),
    };
    const questions = questionsOf(fold.asked, conversation.messages, toolNames);
    const isSilent = !questions.length && this.#isUnanswered(conversation);
    if (isSilent) this.#add(conversation, { error: SILENT, unfinished: true });
    else this.#add(conversation, questions.length ? { questions } : {});
    const problem = isSilent ? new StreamResourceError('graph', SILENT) : (fold.problem ?? this.#lateRejection());
    const events = [this.#snapshot(conversation)];
    if (questions.length) events.push({ type: 'interrupt', interrupts: interruptsOf(this.#last) });
    return { end: problem ? { status: 'error', problem } : { status: 'success' }, events };
  }

  /** The server has not read the input, and has only asked its question again. That takes the input's place. */
  storeRefusal(fold: RunFold): RunEnd {
    const { thread, from } = this.#place;
    const conversation = thread.contentOf(from);
    this.erase();
    this.#add(conversation, { questions: questionsOf(fold.asked, conversation.messages, []), runId: from.runId });
    return { status: 'error', problem: waitsForAnswer() };
  }

  #lateRejection(): StreamResourceError | undefined {
    const { from, plan } = this.#place;
    const rejected = new Set(
      plan.answers?.filter((answer) => isRejection(answer) && !answer.isCancelled).map(({ id }) => id),
    );
    if (!from.questions?.some(({ id, mayBeApproved }) => mayBeApproved && rejected.has(id))) return undefined;
    const message = 'This call had been approved in a request that got no response, so it may have run already.';
    return new StreamResourceError('busy', message, { reason: 'already-answered', retryable: false });
  }

  #isUnanswered({ messages, state }: Conversation): boolean {
    const place = this.#place;
    return place.isRepeat && messages.at(-1)?.role === 'user' && isEqual(state, place.state);
  }

  #add(conversation: Conversation, standing: Standing): void {
    const { thread, runId, branchId, save } = this.#place;
    this.#last = thread.add(this.#last, conversation, { runId, branchId, ...standing });
    save();
  }

  #snapshot(conversation: Conversation): AgentEvent {
    return { type: 'snapshot', path: '', values: valuesOf(conversation, this.#place.messagesKey) };
  }
}

/** @param callId Without it, the results of all calls count. */
function resultsIn({ messages }: Conversation, callId?: string): number {
  return messages.filter(({ toolCallId }) => toolCallId && toolCallId === (callId ?? toolCallId)).length;
}
