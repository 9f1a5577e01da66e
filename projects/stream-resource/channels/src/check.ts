import { getOwn, toList } from 'stream-resource/internal';
import { isEqual, toMessage } from 'stream-resource/internal/client';
import type { Values } from './rules';

/** Warns of each of `keys` whose folded value is not the server's. */
export function warnOfDifferences(folded: Values, stored: Values, keys: Iterable<string>, messagesKey: string): void {
  for (const key of keys) {
    // The server drops input that its state has no key for.
    if (!Object.hasOwn(stored, key)) continue;
    const [ours, theirs] = [folded, stored].map((values) =>
      key === messagesKey ? toList(getOwn(values, key)).map(gistOf) : getOwn(values, key),
    );
    if (isEqual(ours, theirs)) continue;
    const advice = isReordered(ours, theirs)
      ? 'Only the order differs. If parallel tasks write it, the reducer may be right: the stream does not always tell their order.'
      : "Give it the graph's reducer and default in stateChannels(), unless another client has written to the thread or the stream was cut short.";
    console.warn(`stream-resource: the reducer of "${key}" disagreed with the server, whose value is used. ${advice}`, {
      folded: getOwn(folded, key),
      server: stored[key],
    });
  }
}

/** The server respells messages, and adds ids and empty fields. */
function gistOf(raw: unknown): unknown {
  const { type, text } = toMessage(raw, '');
  return [type, text];
}

function isReordered(ours: unknown, theirs: unknown): boolean {
  const sorted = (items: unknown[]): string[] => items.map((item) => JSON.stringify(item)).sort();
  return Array.isArray(ours) && Array.isArray(theirs) && isEqual(sorted(ours), sorted(theirs));
}
