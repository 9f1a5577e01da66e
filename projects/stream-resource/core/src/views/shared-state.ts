import { computed, isSignal, type Signal, untracked, type WritableSignal } from '@angular/core';
import { getOwn, type StreamResourceError, usageError } from 'stream-resource/internal';
import type { Seat } from '../resource/binding';
import type { EditSaver } from '../thread/edit-saver';
import { ofKind } from '../thread/outbox/entry';
import { type AnyStreamResourceRef, bindingOf, entriesOf, layersOf, type Ref } from './view';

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
  const ref = computed(() => {
    const given = (isSignal(agent) ? agent() : agent) as unknown as Ref;
    bindingOf(given).sharedKeys.add(key);
    return given;
  });
  if (!isSignal(agent)) untracked(ref);
  const theirs = computed(() => getOwn(ref().value(), key));
  const edit = computed(() => ofKind(entriesOf(ref()), 'value').findLast((entry) => entry.key === key));
  const shown = (): unknown => (edit() ? edit()!.value : theirs());
  const act = <Result>(action: (saver: EditSaver, seat: Seat) => Result, ifDestroyed: Result): Result =>
    bindingOf(untracked(ref)).act((seat) => action(seat.thread.scheduler.saver, seat), ifDestroyed);
  const update = (change: (old: never) => unknown): void =>
    act((saver, { address }) => {
      if (key === address.messagesKey) throw usageError('sharedState() cannot edit the messages.');
      saver.set(key, change(shown() as never), theirs(), { debounceMs, asNode });
    }, undefined);

  const readonly = computed(shown);
  return Object.assign(computed(shown), {
    set: (value: unknown) => update(() => value),
    update,
    asReadonly: () => readonly,
    isDirty: computed(() => !!edit()),
    conflict: computed(() => {
      // The other side comes with a publish: it is the server's value, or an edit from storage.
      layersOf(ref());
      entriesOf(ref());
      return edit() && bindingOf(ref()).seat()?.thread.scheduler.saver.rivalOf(key)?.value;
    }),
    error: computed(() => edit()?.error),
    save: () => act((saver) => saver.save(key), Promise.resolve(false)),
    keepMine: () => act((saver) => saver.keepMine(key), Promise.resolve(false)),
    takeTheirs: () => act((saver) => saver.takeTheirs(key), undefined),
  }) as unknown as SharedState<State[Key]>;
}
