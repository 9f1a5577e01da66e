// What follows the end of a connection, and the end of a run. Pure.
import type { RunEnd, RunOutcome, RunReader, StreamResourceError } from 'stream-resource/internal';

/** What came of one connection. */
export interface Reading {
  end?: RunEnd | undefined;
  /** The end was asked for, and did not come with the events. */
  isAsked?: boolean;
  failure?: StreamResourceError;
  /** The server accepted the request, or has said that the run goes on. */
  isOpen?: boolean;
  /** Where in the run it got to, if it brought anything new. */
  place?: RunReader['place'];
  /** It was open, and had long been silent when it ended. */
  isQuiet?: boolean;
  /** We dropped it because the browser came back. */
  isWoken?: boolean;
}

/**
 * - `fail`: the run is lost.
 * - `finish`: the end of the stream is all that this server will tell.
 * - `rejoin`: at once, and unseen.
 * - `ask`: whether the run is over.
 * - `wait`: and then rejoin.
 */
export type NextStep = 'fail' | 'finish' | 'rejoin' | 'ask' | 'wait';

/** For a connection that has ended without the run's end. */
export function afterConnection(reading: Reading, canAsk: boolean, canJoin: boolean): NextStep {
  const { failure, place, isQuiet, isWoken } = reading;
  if (!failure) return !canAsk ? 'finish' : isWoken ? 'rejoin' : 'ask';
  if (!canRecover(failure, canAsk, canJoin)) return 'fail';
  // A quiet tool is healthy, so its stream is replaced unseen. Silence in mid-answer is more likely a fault.
  if (isWoken || (isQuiet && !failure.retryAfterMs && place !== 'in-answer')) return 'rejoin';
  return canAsk && !place && !failure.retryAfterMs ? 'ask' : 'wait';
}

/** A run that is missing may have been rolled back, which asking tells. */
function canRecover({ retryable, code }: StreamResourceError, canAsk: boolean, canJoin: boolean): boolean {
  return retryable ? canAsk || canJoin : canAsk && code === 'not-found';
}

/** Whether the server may still hold events of a run that is over: its stream broke, or stopped in mid-step. */
export function mayHoldMore({ place, failure }: Reading, wasOverBefore: boolean): boolean {
  return place ? place !== 'between-steps' : !!failure && !wasOverBefore;
}

/** Whether a failed request is sure to have made nothing. */
export function isRefusal({ status, retryable }: StreamResourceError): boolean {
  return status ? status < 500 && status !== 408 : !retryable;
}

/** How the view stands when the server says that the run is over. */
export interface FinalView {
  /** The stream told of an interrupt or a breakpoint, or a checkpoint that the run wrote holds an interrupt. */
  hasPaused: boolean;
  /** The state has been fetched since, so the next two are the server's word. */
  isConfirmed: boolean;
  hasInterrupts: boolean;
  hasNextNodes: boolean;
}

/** Servers end a paused run as a success or as cancelled, so only the stream and the state tell. */
export function outcomeOf(end: 'success' | 'cancelled', view: FinalView): RunOutcome['status'] {
  const hasWorkLeft = view.isConfirmed && (view.hasInterrupts || view.hasNextNodes);
  if (view.hasPaused || (end === 'success' && hasWorkLeft)) return 'interrupted';
  return end === 'success' ? end : 'stopped';
}
