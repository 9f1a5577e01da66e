import { computed, type Signal, untracked } from '@angular/core';
import type { Observable } from 'rxjs';
import type {
  BaseMessage,
  MessageVersions,
  PageSlot,
  RunOutcome,
  StateWrite,
  StreamEvent,
  Values,
} from 'stream-resource/internal';
import type { RunOptions } from '../thread/outbox/entry';
import type { Binding, Seat } from './binding';
import type { StreamResourceRef } from './ref';

/** What the other entry points need of a ref. */
export interface RefInternals {
  /** The thread's updates and custom events, each once, and `null` when the ref moves to another thread. */
  readonly ɵevents: Observable<StreamEvent | null>;
  /** For `views/`, which knows its type. The published declarations do not. */
  readonly ɵbinding: unknown;
  /** As the app gave them, with the ref's injector, for a list that has to reach the same server. */
  readonly ɵoptions: object;
  readonly ɵpage: PageSlot;
}

/** A plain object of signals and closures, so that each member works detached. */
export function createRef(
  binding: Binding,
  destroy: () => void,
): Record<keyof (StreamResourceRef & RefInternals), unknown> {
  const { branches, layers, entries, history, checkpoints, hasMoreHistory, toolCalls, ...signals } =
    binding.subjects.signals;
  const run = (action: (seat: Seat) => Promise<RunOutcome>): Promise<RunOutcome> =>
    binding.act(action, Promise.resolve({ status: 'stopped' }));
  const ask = (action: (seat: Seat) => Promise<void> | void): Promise<void> =>
    Promise.resolve(binding.act(action, undefined));
  const loading = <Value>(signal: Signal<Value>): Signal<Value> =>
    computed(() => {
      if (binding.seat()) binding.later(({ thread }) => thread.parts.history.read());
      return signal();
    });

  const methods: Omit<
    StreamResourceRef<Values>,
    | keyof typeof signals
    | 'history'
    | 'checkpoints'
    | 'hasMoreHistory'
    | 'toolCalls'
    | 'userKey'
    | 'hasValue'
    | 'snapshot'
  > = {
    submit: (input, options) =>
      run((seat) => seat.thread.commands.submit(seat, input ?? null, (options ?? {}) as RunOptions)),
    resumeAll: (answers) => run((seat) => seat.thread.commands.submit(seat, null, {}, { ...answers })),
    retry: () => run((seat) => seat.thread.commands.retry(seat)),
    joinStream: (runId) => run((seat) => seat.thread.commands.join(seat, runId)),
    edit: (message, content) => run((seat) => seat.thread.commands.edit(seat, message, content)),
    regenerate: (message) => run((seat) => seat.thread.commands.regenerate(seat, message)),
    updateState: (values, options = {}) =>
      run((seat) =>
        seat.thread.commands.updateState(
          seat,
          (values as Partial<StateWrite<Values>> | null)?.ɵupdate?.() ?? (values as Values),
          options,
        ),
      ),
    stop: () => ask(({ thread }) => thread.commands.stop('interrupt')),
    disconnect: () => void ask(({ thread }) => thread.commands.stop('detach')),
    reload: () => ask(({ thread }) => thread.reload()),
    setBranch: (id) => ask(({ thread }) => thread.setBranch(id)),
    loadMoreHistory: () => ask(({ thread }) => thread.parts.history.loadMore()),
    switchThread: (threadId) => binding.switchThread(threadId || null),
    versions: (message: BaseMessage): MessageVersions => {
      const history = binding.seat()?.thread.parts.history;
      if (history?.knowsVersions(message.key) === false)
        binding.later(({ thread }) => thread.parts.history.wantVersions(message.key));
      return branches()?.versionsOf(message, untracked(signals.messages)) ?? { index: 0, branches: [''] };
    },
    destroy,
  };
  return {
    ...signals,
    ...methods,
    history: loading(history),
    checkpoints: loading(checkpoints),
    hasMoreHistory: loading(hasMoreHistory),
    toolCalls: computed(() => toolCalls()()),
    userKey: binding.userKey,
    snapshot: computed(() => {
      const status = signals.status();
      return status === 'error' ? { status, error: signals.error() } : { status, value: signals.value() };
    }),
    hasValue: computed(() => signals.status() !== 'error'),
    ɵevents: binding.events,
    ɵbinding: binding,
    ɵpage: binding.page,
    ɵoptions: binding.options,
  };
}
