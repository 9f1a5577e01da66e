// What the user has typed, and how it stands to the server's value. Pure.
import type { StreamResourceError } from '../../protocol/error';
import { isEqual } from '../../state/share';

/** A value that the server has not been seen to store. */
export interface Edit {
  readonly value: unknown;
  /** The server's value that the user started from, or last chose to replace. */
  readonly base: unknown;
  /** Values that went out since, and may have arrived. */
  readonly sent: readonly unknown[];
  /** A submission of the app's that takes a value along, as the update of a resume does. */
  readonly sentAlong?: { value: unknown; by: { readonly isStored: boolean } } | undefined;
  readonly error?: StreamResourceError | undefined;
}

/** The edit after a keystroke. `undefined` if that has undone all the others. */
export function withValue(edit: Edit | undefined, value: unknown, theirs: unknown): Edit | undefined {
  const base = !edit || isEqual(edit.value, theirs) ? theirs : edit.base;
  return unlessStored({ sent: [], ...edit, base, value }, theirs);
}

/** A value that equals the server's is no edit, unless an earlier one may still arrive. */
export function unlessStored(edit: Edit | undefined, theirs: unknown): Edit | undefined {
  return edit && (edit.sent.length || !isEqual(edit.value, theirs)) ? edit : undefined;
}

/** What is left of the edit once the server has stored `value`, which it holds as `stored`. */
export function afterSave(edit: Edit | undefined, value: unknown, stored = value): Edit | undefined {
  return !edit || isEqual(edit.value, value) ? undefined : { value: edit.value, base: stored, sent: [] };
}

export function afterSentAlong(edit: Edit | undefined): Edit | undefined {
  return edit?.sentAlong?.by.isStored ? afterSave(edit, edit.sentAlong.value) : edit;
}

/** Whether a save would go over a value that the user has neither started from nor typed. */
export function conflicts({ value, base, sent }: Edit, theirs: unknown): boolean {
  return theirs !== undefined && ![value, base, ...sent].some((known) => isEqual(known, theirs));
}
