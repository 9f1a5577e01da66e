import { asJson, getOwn, StreamResourceError, toStreamError, type Values } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import { outOfDate } from '../errors';
import { ofKind, type Pause, type ValueEdit } from '../outbox/entry';
import { conflicts } from '../outbox/rules';
import type { Parts } from '../parts';
import { hasUnseenPause } from './check-standing';
import { Claim } from './claim';
import { ensureThread } from './ensure-thread';
import { explainRefusal } from './last-state';
import { isRefusal } from './rules';
import { fetchHead, showWritten } from './write';

/**
 * Writes one edit of `sharedState()`, and reports how that went to the outbox. Its key's reducer replaces the value,
 * so unlike `updateState()` it is safe to repeat. Resolves to the error, whose code is `busy` if the view is behind.
 *
 * @param passes The approval that the send behind this save is about to cancel, as it stands.
 */
export async function saveEdit(
  parts: Parts,
  edit: ValueEdit,
  passes: () => Pause,
): Promise<StreamResourceError | undefined> {
  const { link, outbox, history } = parts;
  const claim = new Claim(link, link.member);
  let hasWritten = false;
  try {
    const values = asJson({ [edit.key]: edit.value }, [parts.model.conversation.values, edit.base]) as Values;
    await claim.take('thread', link.signal);
    await checkHead(parts, edit, passes);
    claim.check();
    await ensureThread(parts, link.member, { messages: [], defaults: link.member.defaults() }, link.signal);
    hasWritten = true;
    await write(parts, edit, values);
    outbox.dispatch({ type: 'saved', id: edit.id, typed: edit.value, value: values[edit.key] });
    link.announceChange('write');
    return undefined;
  } catch (problem) {
    return explainRefusal(link, toStreamError(problem), link.signal);
  } finally {
    void claim.release();
    if (hasWritten) await history.catchUp(1);
  }
}

async function checkHead({ link, model, history, outbox }: Parts, edit: ValueEdit, passes: () => Pause): Promise<void> {
  const head = await fetchHead(link, link.signal);
  const isUnseen =
    head &&
    !history.viewed &&
    (conflicts(edit, getOwn(head.values, edit.key)) ||
      // Only a restore can tell whether a step that we have not seen waits at a breakpoint.
      (head.next?.length && head.checkpointId !== model.head?.checkpointId) ||
      (await hasUnseenPause(link, head, passes(), link.signal)));
  // The user may have dropped the edit meanwhile, or the send that was to cancel the approval.
  const isWanted = ofKind(outbox.entries, 'value').some(({ id }) => id === edit.id);
  if (isUnseen || !isWanted || (model.isPaused && !passes() && !history.viewed)) throw outOfDate();
}

async function write(parts: Parts, { id, key, sent, asNode }: ValueEdit, values: Values): Promise<void> {
  const { link, model, outbox, history } = parts;
  const stored = (): unknown => getOwn(model.conversation.values, key);
  const before = stored();
  outbox.dispatch({ type: 'saving', id, value: values[key] });
  const failure = await link
    .call('write', { values, asNode, checkpointId: history.viewed })
    .then(() => undefined, toStreamError);
  if (failure && isRefusal(failure)) {
    outbox.dispatch({ type: 'save-failed', id, error: undefined, sent });
    throw failure;
  }
  // If only the response was lost, the state shows the value.
  await showWritten(parts).catch((problem) => Promise.reject(failure ?? problem));
  if (isEqual(stored(), values[key])) return;
  if (failure || !isEqual(stored(), before)) throw failure ?? outOfDate();
  throw new StreamResourceError('usage', `The server did not store "${key}". Add that key to the graph's state.`);
}
