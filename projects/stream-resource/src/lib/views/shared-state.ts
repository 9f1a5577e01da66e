import { computed, isSignal, type Signal, untracked, type WritableSignal } from '@angular/core';
import { type StreamResourceError, usageError } from '../protocol/error';
import { getOwn } from '../protocol/json';
import type { LiveThread } from '../thread/live-thread';
import { editorsOf, KeyEditor } from './shared/key-editor';
import { type AnyStreamResourceRef, bindingOf, layersOf, type Ref } from './view';

/** One key of the state, which the user and the agent both edit. Each member works detached. */
export interface SharedState<Value> extends WritableSignal<Value> {
  /** True while the server has not stored what the user has set. */
  readonly isDirty: Signal<boolean>;
  /** The agent's value, if it has changed the key under unsaved edits. Nothing is saved until the user chooses. */
  readonly conflict: Signal<Value | undefined>;
  /** Why the last save failed. The user's value stays. */
  readonly error: Signal<StreamResourceError | undefined>;
  /**
   * Saves without waiting for a pause in typing, though after the active run. Resolves to whether the value is stored:
   * `false` after a failure, in a conflict, and while an approval is pending.
   */
  save(): Promise<boolean>;
  /** Ends a conflict with the user's value, and resolves as `save()` does. */
  keepMine(): Promise<boolean>;
  /** Drops the user's unsaved edits. */
  takeTheirs(): void;
}

/** Options of `sharedState()`. */
export interface SharedStateOptions {
  /** The pause in typing after which it saves. With `Infinity`, typing alone saves nothing. Default: 500. */
  debounceMs?: number;
  /** Writes as this node, where the server cannot tell which one ran last. */
  asNode?: string;
}

/**
 * A writable signal for one key of the state, which works with `[(ngModel)]`. It saves after a pause in typing and
 * before the next send, waits during a run, and never passes an approval. The key's reducer must replace its value.
 *
 * ```ts
 * readonly doc = sharedState(this.agent, 'document');
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 */
export function sharedState<State extends object, Key extends keyof State & string>(
  agent: (AnyStreamResourceRef & { value: Signal<State> }) | Signal<AnyStreamResourceRef & { value: Signal<State> }>,
  key: Key,
  options: SharedStateOptions = {},
): SharedState<State[Key]> {
  const { debounceMs = 500, asNode } = options;
  if (!(debounceMs >= 0)) throw usageError(`debounceMs is ${debounceMs}. Give 0 or more milliseconds.`);
  const ref = (): Ref => (isSignal(agent) ? agent() : agent) as unknown as Ref;
  const theirs = computed(() => getOwn(ref().value(), key));
  const place = computed(() => {
    // Each publish may bring another value of the server's, or the edits of an earlier visit.
    layersOf(ref());
    const thread = bindingOf(ref()).seat()?.thread;
    return thread?.link.address.isSignedIn() ? { thread, editor: editorOf(thread, key) } : undefined;
  });
  const edit = computed(() => place()?.editor.edit);
  const shown = (): unknown => (edit() ? edit()!.value : theirs());
  const act = <Result>(action: (editor: KeyEditor, thread: LiveThread) => Result, ifDestroyed: Result): Result =>
    bindingOf(untracked(ref)).act(({ thread }) => action(editorOf(thread, key), thread), ifDestroyed);
  const update = (change: (old: never) => unknown): void =>
    act((editor, thread) => {
      if (key === thread.link.address.messagesKey) throw usageError('sharedState() cannot edit the messages.');
      editor.set(thread, change(shown() as never), theirs(), { debounceMs, asNode });
    }, undefined);

  const readonly = computed(shown);
  return Object.assign(computed(shown), {
    set: (value: unknown) => update(() => value),
    update,
    asReadonly: () => readonly,
    isDirty: computed(() => !!edit()),
    conflict: computed(() => place()?.editor.rival(place()!.thread)?.value),
    error: computed(() => edit()?.error),
    save: () => act((editor, thread) => editor.save(thread), Promise.resolve(false)),
    keepMine: () => act((editor, thread) => editor.keep(thread), Promise.resolve(false)),
    takeTheirs: () => act((editor, thread) => editor.discard(thread), undefined),
  }) as unknown as SharedState<State[Key]>;
}

/** The thread holds it, so that every ref on the thread sees one value, and a switch loses none. */
function editorOf(thread: LiveThread, key: string): KeyEditor {
  if (!editorsOf(thread, key).length) thread.editors.push(new KeyEditor(key));
  const editors = editorsOf(thread, key);
  return editors.findLast(({ isUnsaved }) => isUnsaved) ?? editors.at(-1)!;
}
