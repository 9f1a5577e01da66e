import { computed, type Signal, untracked } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { BehaviorSubject } from 'rxjs';
import type {
  BaseMessage,
  QueuedSubmission,
  ThreadState,
  ToolCall,
  UnsentSubmission,
  Values,
} from 'stream-resource/internal';
import { shareItems } from 'stream-resource/internal/client';
import type { Branches } from '../state/branches';
import type { Entry } from '../thread/outbox/entry';
import type { StreamResourceSignals } from './ref';

type PublicValues = { [Name in keyof StreamResourceSignals<Values>]: ReturnType<StreamResourceSignals<Values>[Name]> };

/** What each signal holds at one moment. `branches`, which makes `versions()` reactive, `layers` and `entries` are private. */
export interface SignalValues extends Omit<
  PublicValues,
  'value' | 'queue' | 'unsent' | 'userKey' | 'history' | 'checkpoints' | 'toolCalls' | 'snapshot'
> {
  value: Values;
  queue: QueuedSubmission[];
  unsent: UnsentSubmission[];
  history: ThreadState[];
  checkpoints: ThreadState[];
  branches: Branches | undefined;
  layers: Layers;
  entries: readonly Entry[];
  /** Calls are paired with their results only for an app that reads them. */
  toolCalls: () => ToolCall[];
}

/** What `messages()` is made of. It is new after every publish, but for tokens that `messages()` shows. */
export interface Layers {
  /** The messages before the step in flight, which no token changes. */
  settled: BaseMessage[];
  /** Those of that step, hidden ones included. */
  drafts: readonly { readonly message: BaseMessage }[];
}

type Name = keyof SignalValues;

/** What a ref shows while it is not at work. */
const AT_REST = {
  isLoading: false,
  isRunning: false,
  isThreadLoading: false,
  status: 'idle',
  connection: 'idle',
  runId: null,
} as const;

/** One BehaviorSubject per signal. A subject never errors, and is written only when its value has changed. */
export class Subjects {
  readonly of = {} as { [Key in Name]: BehaviorSubject<SignalValues[Key]> };
  readonly signals = {} as { [Key in Name]: Signal<SignalValues[Key]> };

  /** @param isHidden While it is true, each signal reads as it did before any thread. */
  constructor(
    value: Values,
    messages: BaseMessage[],
    debugName: string | undefined,
    isHidden: false | (() => boolean),
  ) {
    const initial: SignalValues = {
      ...AT_REST,
      value,
      messages,
      error: undefined,
      interrupt: null,
      interrupts: [],
      history: [],
      checkpoints: [],
      hasMoreHistory: false,
      branch: '',
      branches: undefined,
      layers: { settled: messages, drafts: [] },
      entries: [],
      threadId: null,
      isThreadMissing: false,
      customEvent: undefined,
      nextNodes: [],
      queue: [],
      unsent: [],
      toolCalls: () => [],
      nodes: [],
      subgraphs: [],
    };
    for (const [name, first] of Object.entries(initial)) {
      const subject = new BehaviorSubject<unknown>(first);
      // Nothing but the ref holds the subject, so there is no subscription to end.
      const options = {
        requireSync: true,
        manualCleanup: true,
        debugName: debugName && `${debugName}.${name}`,
      } as const;
      (this.of as Values)[name] = subject;
      const own = untracked(() => toSignal(subject, options));
      (this.signals as Values)[name] = isHidden ? computed(() => (isHidden() ? first : own()), options) : own;
    }
  }

  /** A list of the very same items is no change. A custom event is the app's own, and is left as it came. */
  write(values: Partial<SignalValues>): void {
    // Not `Object.entries()`, which makes an array for each of some twenty signals at every publish.
    for (const name in values) {
      const subject = this.of[name as Name] as BehaviorSubject<unknown>;
      const value: unknown = values[name as Name];
      const old = subject.value;
      if (old === value) continue;
      const isList = name !== 'customEvent' && Array.isArray(value);
      if (!isList || shareItems(old as unknown[], value) !== old) subject.next(value);
    }
  }

  /** A destroyed ref keeps what it showed, but no longer claims to be at work. */
  rest(): void {
    if (this.of.isLoading.value) this.write(AT_REST);
  }
}
