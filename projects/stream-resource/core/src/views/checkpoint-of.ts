import { untracked } from '@angular/core';
import { type BaseMessage, isRecord, type ThreadState, toList } from 'stream-resource/internal';
import type { AnyStreamResourceRef, Ref } from './view';

/**
 * The id of the checkpoint that first stored a message. It loads older checkpoints as far back as that takes.
 * Resolves to `undefined` if the branch has no message with that id, or if history fails to load, which `error()` tells.
 *
 * @param from The checkpoint to look back from. Default: the end of the selected branch.
 */
export async function checkpointOf(
  agent: AnyStreamResourceRef,
  { id }: Pick<BaseMessage, 'id'>,
  from?: string,
): Promise<string | undefined> {
  const { checkpoints, history, loadMoreHistory, threadId } = agent as unknown as Ref;
  const thread = untracked(threadId);
  const holdsIt = ({ values }: ThreadState<object>): boolean =>
    Object.values(values).some((list) => toList(list).some((item) => isRecord(item) && item['id'] === id));
  for (let count = -1; id && untracked(threadId) === thread && untracked(checkpoints).length > count;) {
    const byId = new Map(untracked(checkpoints).map((state) => [state.checkpoint.checkpoint_id, state]));
    count = byId.size;
    let state = from ? byId.get(from) : untracked(history).at(-1);
    let found: string | undefined;
    while (state && holdsIt(state)) {
      found = state.checkpoint.checkpoint_id ?? undefined;
      if (!state.parent_checkpoint) return found;
      state = byId.get(state.parent_checkpoint.checkpoint_id);
    }
    if (state) return found;
    await loadMoreHistory();
  }
  return undefined;
}
