import { getOwn, type Snapshot, toList, type Values } from 'stream-resource/internal';
import { idOf, isEqual } from 'stream-resource/internal/client';
import type { Link } from '../link';
import type { Submission } from '../outbox/entry';

const PAGE = 5;

/**
 * Whether a write whose answer was lost has arrived. No server stores a key with a write, so it is told by what it
 * has changed. Its mark is the thread's newest checkpoint just before it was sent, or `''` if there was none.
 *
 * @param when A write that is found `at-once` can hardly be another client's. One that is found `later` can.
 */
export async function hasArrived(
  link: Link,
  entry: Submission,
  when: 'at-once' | 'later',
  signal: AbortSignal,
): Promise<boolean> {
  const { delivery } = entry;
  if (delivery.state !== 'in-doubt') return false;
  for (const { isWrite, parentId: checkpointId, values } of await checkpointsSince(link, delivery.mark, signal)) {
    if (!isWrite) continue;
    const before = checkpointId ? (await link.call('snapshot', { checkpointId }, signal)).values : {};
    if (when === 'later' && addsOtherValues(entry.input, before, values)) continue;
    if (couldBe(entry, before, values, link.address.messagesKey)) return true;
  }
  return false;
}

/** Newest first. */
async function checkpointsSince(link: Link, since: string, signal: AbortSignal): Promise<Snapshot[]> {
  const newer = new Map<string | undefined, Snapshot>();
  for (let page = [await link.call('snapshot', {}, signal)]; page.length;) {
    for (const snapshot of page) {
      const { checkpointId = '' } = snapshot;
      if (checkpointId === since || newer.has(checkpointId)) return [...newer.values()];
      newer.set(checkpointId, snapshot);
    }
    page = link.can('history')
      ? await link.call('history', { limit: PAGE, before: page.at(-1)!.checkpointId }, signal)
      : [];
  }
  return [...newer.values()];
}

/** Only the server knows its reducers, so this can do no more than rule out another client's write. */
function couldBe({ input, messages }: Submission, before: Values, after: Values, messagesKey: string): boolean {
  const isChanged = (key: string): boolean => !isEqual(getOwn(before, key), getOwn(after, key));
  const ids = toList(after[messagesKey]).map(idOf);
  if (messages.length && ids.at(-1)) return messages.some(({ id }) => ids.includes(id));
  // A write that changed nothing may be ours, and nothing is lost if it is not repeated.
  return Object.keys(input ?? {}).some(isChanged) || !Object.keys(after).some(isChanged);
}

/** Whether a write has added strings to the state, and none that is in this input. A reducer may join them to others. */
function addsOtherValues(input: Values | null, before: Values, after: Values): boolean {
  const ours = stringsIn(input);
  const old = new Set(stringsIn(before));
  const added = stringsIn(after).filter((text) => !old.has(text));
  const isOurs = (text: string): boolean => ours.some((own) => own.includes(text) || text.includes(own));
  return ours.length > 0 && added.length > 0 && !added.some(isOurs);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.toLowerCase()];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
