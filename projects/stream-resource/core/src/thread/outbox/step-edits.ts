// The part of `step()` that keeps an edit of `sharedState()` until the server has been seen to store it.
import { getOwn } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import type { Change } from './change';
import { ofKind, type Submission, type ValueEdit } from './entry';
import type { EditEvent, SubmissionEvent } from './events';

export function stepEdits(change: Change, event: EditEvent | SubmissionEvent): void {
  const amend = (id: string, fields: (edit: ValueEdit) => Partial<ValueEdit>): void => {
    const edit = change.find<'value'>(id);
    if (edit) change.put([{ ...edit, ...fields(edit) }]);
  };
  switch (event.type) {
    case 'typed':
      return type(change, event);
    case 'saving':
      return amend(event.id, ({ sent }) => ({ sent: [...sent, event.value] }));
    case 'saved':
      return settle(change, change.find<'value'>(event.id), event.typed, event.value);
    case 'save-failed':
      return amend(event.id, ({ sent }) => ({ error: event.error, sent: event.sent ?? sent }));
    case 'kept':
      return amend(event.id, () => ({ base: event.theirs }));
    case 'fetched':
      return change.remove(editsIn(change).filter((edit) => isNoEdit(edit, getOwn(event.values, edit.key))));
    case 'started':
      return takeAlong(change, event.as);
    case 'delivered':
      return event.step.type === 'stored' ? afterStored(change, change.find(event.id)) : undefined;
  }
}

function editsIn(change: Change, key?: string): ValueEdit[] {
  return ofKind(change.entries, 'value').filter((edit) => key === undefined || edit.key === key);
}

/** A value that equals the server's is no edit, unless an earlier one may still arrive. */
function isNoEdit({ sent, value }: ValueEdit, theirs: unknown): boolean {
  return !sent.length && isEqual(value, theirs);
}

function type(change: Change, { edit: typed, seen }: Extract<EditEvent, { type: 'typed' }>): void {
  const old = editsIn(change, typed.key).at(-1);
  const base = !old || isEqual(old.value, seen) ? seen : old.base;
  const edit: ValueEdit = { kind: 'value', sent: [], ...old, ...typed, id: old?.id ?? typed.id, base };
  if (!isNoEdit(edit, seen)) change.put([edit]);
  else if (old) change.remove([old]);
}

/** The server has stored `value`, which was made of `typed`. The user may have typed on since. */
function settle(change: Change, edit: ValueEdit | undefined, typed: unknown, value: unknown): void {
  if (edit && isEqual(edit.value, typed)) change.remove([edit]);
  else if (edit) change.put([{ ...edit, base: value, sent: [], error: undefined }]);
}

/** An app may send the user's value with a run, as in `command: { update }`. That counts as its save. */
function takeAlong(change: Change, { input }: Submission): void {
  const along = editsIn(change).filter(({ key, value }) => input && isEqual(getOwn(input, key), value));
  change.put(along.map((edit) => ({ ...edit, sent: [...edit.sent, edit.value] })));
}

function afterStored(change: Change, entry: Submission | undefined): void {
  for (const edit of editsIn(change)) {
    const value = getOwn(entry?.input ?? {}, edit.key);
    if (edit.sent.some((sent) => isEqual(sent, value))) settle(change, edit, value, value);
  }
  if (!entry?.keeps?.length) return;
  for (const kept of entry.keeps) {
    const edit = editsIn(change, kept.key).at(-1) ?? { kind: 'value', id: `${entry.id}-${kept.key}`, ...kept };
    change.put([{ ...edit, base: kept.base, sent: [] }]);
  }
  change.put([{ ...entry, keeps: undefined }]);
}
