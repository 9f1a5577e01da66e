import type { RunSpec, ThreadState } from 'stream-resource/internal';
import type { Client } from './client';

/**
 * Older JS servers keep a fork's checkpoint in the thread's config, and start each later run from it until an empty id
 * clears it. Python would take that for a replay, so it goes only to a JS server, and only after a fork.
 */
export async function mayForkStick(client: Client, spec: RunSpec, canGetState: boolean): Promise<boolean> {
  if (spec.checkpointId) return false;
  let head = spec.head?.state;
  if (!head && spec.followsFork && canGetState) head = await client('getState', {});
  if (!head || !isFromJsServer(head)) return false;
  if (spec.followsFork) return true;
  // A write records no config, so the last run's checkpoint has to tell.
  if (head.metadata?.source === 'update') {
    const runs = await client('getHistory', { limit: 1, metadata: { source: 'loop' } }).catch(() => null);
    // In doubt the id is cleared, since the other choice loses turns.
    if (!runs) return true;
    [head] = runs;
  }
  // An empty id counts too: a later fork that wrote no checkpoint may have stuck since.
  return typeof head?.metadata?.['checkpoint_id'] === 'string';
}

/** Python servers leave an absent `checkpoint_map` out, and repeat the checkpoint's id at the top. */
function isFromJsServer(state: ThreadState): boolean {
  return state.checkpoint?.checkpoint_map === null && !('checkpoint_id' in state);
}
