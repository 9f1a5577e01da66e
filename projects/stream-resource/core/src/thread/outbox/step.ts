import { isEqual } from 'stream-resource/internal/client';
import { Change } from './change';
import { isGoing } from './delivery';
import { type Entry, isSubmission, ofKind, type Row, type Submission } from './entry';
import type { Effect, OutboxEvent } from './events';
import { stepEdits } from './step-edits';
import { discard, show, stepSubmissions } from './step-submissions';

/** The one function that changes an outbox. It is pure: whoever calls it carries out the effects. */
export function step(
  entries: readonly Entry[],
  event: OutboxEvent,
): { entries: readonly Entry[]; effects: readonly Effect[] } {
  const change = new Change(entries);
  switch (event.type) {
    case 'drafted':
      setDraft(change, event.id, event.text);
      break;
    case 'noted':
      change.put([event.entry]);
      break;
    case 'placed':
      place(change, event.rows);
      break;
    case 'restored':
      restore(change, event.entries);
      break;
    case 'discarded':
      takeBack(change, new Set(event.ids));
      break;
    default:
      stepSubmissions(change, event);
      stepEdits(change, event);
  }
  return { entries: change.entries, effects: change.effects };
}

function setDraft(change: Change, id: string, text: string): void {
  const drafts = ofKind(change.entries, 'draft');
  if (text) change.put([{ kind: 'draft', id: drafts[0]?.id ?? id, text }]);
  change.remove(drafts.slice(text ? 1 : 0));
}

function place(change: Change, rows: readonly Row[]): void {
  const old = new Map(ofKind(change.entries, 'row').map((row) => [row.id, row]));
  change.put(rows.filter((row) => !isEqual(old.get(row.id), row)));
  for (const { id } of rows) old.delete(id);
  change.remove([...old.values()]);
}

/** Nothing that the user sent or decided on an earlier page goes out by itself. */
function restore(change: Change, entries: readonly Entry[]): void {
  const rest = (entry: Submission): Submission => {
    // A decision shows nowhere, so `retry()` must not send it unseen.
    const isOffered = entry.state !== 'aside' && !!entry.input;
    return { ...entry, state: isOffered ? 'failed' : 'aside' };
  };
  const restored = entries.map((entry) => (isSubmission(entry) ? rest(entry) : entry));
  change.put(restored, 'front');
  show(change, restored.filter(isSubmission));
  // The user may have begun to type before the stored draft was read.
  const drafts = ofKind(change.entries, 'draft');
  if (drafts.length > 1) setDraft(change, '', [...new Set(drafts.map(({ text }) => text))].join('\n'));
}

function takeBack(change: Change, ids: Set<string>): void {
  change.remove(change.entries.filter((entry) => ids.has(entry.id) && !isSubmission(entry)));
  const taken = change.submissions(({ id, state }) => ids.has(id) && state !== 'active');
  discard(change, taken);
  // A run that one of them has made is beyond taking back, but `stop()` must still find it.
  const going = taken.filter((entry) => entry.state !== 'waiting' && isGoing(entry));
  change.put(
    going.map(({ id, defaults, delivery }) => ({
      kind: 'join',
      id: `${id}-run`,
      defaults,
      options: {},
      input: null,
      messages: [],
      state: 'failed',
      delivery,
    })),
  );
}
