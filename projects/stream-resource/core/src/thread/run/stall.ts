import { advise, StreamResourceError } from 'stream-resource/internal';
import { sleep } from '../abort';
import type { Link } from '../link';

/** What is known of a run that is being followed. */
export interface Pulse {
  runId: string | undefined;
  /** Grows with each new event. */
  heard: number;
  /** The connection that started the run is still open, so its server has not been killed. */
  isUnbroken: boolean;
}

const CHECKS_PER_WAIT = 4;

/**
 * A server that was killed may list its run as running for ever. Rejects once a run has been silent for `giveUpMs` and
 * the server has lost its events, which tells it from a slow tool. Otherwise it waits for the signal.
 */
export async function watchForStall(link: Link, pulse: () => Pulse, signal: AbortSignal): Promise<never> {
  for (let silent = 0, before = 0; ;) {
    await sleep(link.member.reconnect.giveUpMs / CHECKS_PER_WAIT, signal);
    const { runId, heard, isUnbroken } = pulse();
    silent = heard === before && !isUnbroken ? silent + 1 : 0;
    before = heard;
    if (silent < CHECKS_PER_WAIT || !runId) continue;
    silent = 0;
    if (!(await link.call('isStalled', { runId }, signal).catch(() => false)) || pulse().heard > heard) continue;
    const cause = 'The server lists the run as running, but has lost its events. It may have been killed.';
    const advice = ngDevMode && 'Call stop() to cancel the run, or retry() to wait on.';
    throw new StreamResourceError('network', advise(cause, advice), { reason: 'run-stalled' });
  }
}
