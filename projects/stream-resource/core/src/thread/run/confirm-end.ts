import { type Fold, type RunOutcome, type Snapshot, StreamResourceError } from 'stream-resource/internal';
import type { ThreadModel } from '../../state/thread-model';
import { Backoff } from '../backoff';
import { fetchLastState } from '../branches/shown-state';
import type { Parts } from '../parts';
import type { Follower } from './follower';
import type { Request } from './prepare';
import { outcomeOf } from './rules';

const OPTIONAL_FETCH_ATTEMPTS = 3;

/** How the run was followed. */
interface Seen {
  stream: Follower['stream'];
  /** Absent if it was joined. */
  request: Request | undefined;
  fold: Fold | undefined;
}

interface Verdict {
  status: RunOutcome['status'];
  /** The view holds the server's final state. */
  isConfirmed: boolean;
  /** It was an answer that came too late, and the server passed over it. */
  wasIgnored: boolean;
}

/** Says how a run has ended that did not fail. Where its stream leaves a doubt, the server's state decides. */
export async function confirmEnd(
  parts: Parts,
  end: 'success' | 'cancelled',
  seen: Seen,
  signal: AbortSignal,
): Promise<Verdict> {
  const { model } = parts;
  const snapshot = await fetchIfUnsure(parts, end, seen, signal);
  signal.throwIfAborted();
  if (snapshot) {
    seen.fold?.verify(snapshot.values, seen.stream === 'broken');
    // A run that succeeds without a word has still ended its interrupts, which a state without tasks cannot tell.
    const isSilent = end === 'success' && !model.run.hasTakenOver;
    model.adopt(isSilent ? { ...snapshot, tasks: snapshot.tasks ?? [] } : snapshot, 'idle');
  }
  const isOurs = !!snapshot?.runId && snapshot.runId === model.run.runId;
  const status = outcomeOf(end, {
    hasPaused: !!model.run.isPaused || (isOurs && model.interrupts.length > 0),
    isConfirmed: !!snapshot,
    hasInterrupts: model.interrupts.length > 0,
    hasNextNodes: model.nextNodes.length > 0,
  });
  const wasIgnored = !isOurs && mayBeIgnored(model, seen) && hasMovedOn(snapshot, seen);
  return { status, isConfirmed: !!snapshot, wasIgnored };
}

/** A state that does not say what made its checkpoint cannot tell that it was something else. */
function hasMovedOn(snapshot: Snapshot | undefined, { request }: Seen): boolean {
  return !!(snapshot?.runId ?? snapshot?.isWrite) && snapshot!.checkpointId !== request?.askedAt;
}

/** An answer that is taken ends its step, or pauses in it. */
function mayBeIgnored({ run }: ThreadModel, { request, stream }: Seen): boolean {
  return !!request?.askedAt && run.snapshots <= 1 && stream !== 'broken';
}

/** Whether only the state can tell the run's result. Some servers never give that of a stateless graph. */
function needsState({ isDamaged, isStateless, isPaused, snapshots }: ThreadModel['run'], seen: Seen): boolean {
  if (!seen.request || seen.fold || isDamaged) return true;
  return isStateless && seen.stream !== 'broken' ? !snapshots && !isPaused : seen.stream !== 'whole' || !snapshots;
}

async function fetchIfUnsure(
  parts: Parts,
  end: 'success' | 'cancelled',
  seen: Seen,
  signal: AbortSignal,
): Promise<Snapshot | undefined> {
  const { link, model } = parts;
  const { run } = model;
  if (!link.can('snapshot')) {
    if (!run.isDamaged) return undefined;
    throw new StreamResourceError(
      'protocol',
      'The server sent an event that cannot be read, and the transport has no getState() to recover with.',
    );
  }
  const fetch = (attempts?: number): Promise<Snapshot> =>
    new Backoff(link, signal).repeat(() => fetchLastState(parts, signal), attempts);
  if (needsState(run, seen)) return fetch();
  const hasLeftovers = model.conversation.overlay.live.some((draft) => draft.isVisible);
  if (end === 'success' && !run.isPaused && !hasLeftovers && !mayBeIgnored(model, seen)) return undefined;
  // The stream has told all that matters, so an approval need not wait for the state.
  return fetch(OPTIONAL_FETCH_ATTEMPTS).catch(() => undefined);
}
