import { advise, describe, StreamResourceError, usageError } from 'stream-resource/internal';
import type { Member } from './member';

export const ALREADY_ANSWERED = 'already-answered';
/** These two never reach the user at the first try: the view catches up, and the job starts again. */
export const OUT_OF_DATE = 'out-of-date';
export const UNSEEN_PAUSE = 'unseen-pause';
export const TOOL_INTERRUPTED = 'tool-interrupted';

export function missingAssistant(): StreamResourceError {
  return usageError(
    'streamResource() needs an assistantId.',
    ngDevMode && "Give the graph's name in langgraph.json, or an assistant's id.",
  );
}

export function busyError(): StreamResourceError {
  const advice = ngDevMode && 'Wait for it to end, or call stop().';
  return new StreamResourceError('busy', advise('The thread has an active run.', advice));
}

export function wouldEraseQuestion(): StreamResourceError {
  const advice =
    ngDevMode && 'Send the values with the answer, as command.update, or give asNode to write in its place.';
  return new StreamResourceError('busy', advise('A write would erase the question that the agent has asked.', advice), {
    reason: 'interrupt-pending',
  });
}

export function outOfDate(): StreamResourceError {
  return new StreamResourceError('busy', 'The thread has been changed elsewhere.', { reason: OUT_OF_DATE });
}

export function unseenPause(): StreamResourceError {
  return new StreamResourceError('busy', 'The agent has asked a question elsewhere.', { reason: UNSEEN_PAUSE });
}

export function alreadyAnswered(): StreamResourceError {
  return new StreamResourceError(
    'busy',
    'The question has been answered or withdrawn, so this answer was not applied.',
    {
      reason: ALREADY_ANSWERED,
      retryable: false,
    },
  );
}

/** Whether a thread's state is missing because the thread is, and not its assistant or the server itself. */
export function isThreadGone({ code, reason }: StreamResourceError): boolean {
  return code === 'not-found' && !reason;
}

/** A graph sees the request's headers, and its error may quote them. */
export function graphError(problem: unknown, { redact }: Member): StreamResourceError {
  // A backend that has classified the failure itself is taken at its word.
  if (problem instanceof StreamResourceError) return problem;
  const cause = `The graph failed: ${redact(describe(problem)).replace(/\.$/, '')}.`;
  const advice = ngDevMode && "See the server's log, then call retry().";
  return new StreamResourceError('graph', advise(cause, advice), { cause: problem });
}
