import { type Signal, untracked } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { BehaviorSubject } from 'rxjs';
import type { Values } from '../protocol/json';
import type { BaseMessage } from '../protocol/messages';
import type { QueuedSubmission } from '../protocol/progress';
import type { ThreadState } from '../protocol/wire';
import type { Branches } from '../state/branches';
import type { StreamResourceSignals } from './ref';

type PublicValues = { [Name in keyof StreamResourceSignals<Values>]: ReturnType<StreamResourceSignals<Values>[Name]> };

/** What each signal holds at one moment. `branches` is private, and makes `versions()` reactive. */
export interface SignalValues extends Omit<PublicValues, 'value' | 'queue' | 'history' | 'checkpoints'> {
  value: Values;
  queue: QueuedSubmission[];
  history: ThreadState[];
  checkpoints: ThreadState[];
  branches: Branches | undefined;
}

type Name = keyof SignalValues;

export function emptyValues(value: Values, messages: BaseMessage[]): SignalValues {
  return {
    value,
    messages,
    isLoading: false,
    status: 'idle',
    error: undefined,
    snapshot: { status: 'idle', value },
    interrupt: null,
    interrupts: [],
    history: [],
    checkpoints: [],
    hasMoreHistory: false,
    branch: '',
    branches: undefined,
    threadId: null,
    runId: null,
    isThreadLoading: false,
    isThreadMissing: false,
    connection: 'idle',
    customEvent: undefined,
    nextNodes: [],
    queue: [],
    toolCalls: [],
    nodes: [],
    subgraphs: [],
  };
}

/** One BehaviorSubject per signal. A subject never errors, and is written only when its value has changed. */
export class Subjects {
  readonly signals = {} as { [Key in Name]: Signal<SignalValues[Key]> };
  readonly #subjects: [Name, BehaviorSubject<unknown>][] = [];

  constructor(initial: SignalValues, debugName: string | undefined) {
    for (const [name, value] of Object.entries(initial) as [Name, unknown][]) {
      const subject = new BehaviorSubject(value);
      this.#subjects.push([name, subject]);
      // Nothing but the signal holds the subject, so there is no subscription to end.
      const options = {
        requireSync: true,
        manualCleanup: true,
        debugName: debugName && `${debugName}.${name}`,
      } as const;
      Object.assign(this.signals, { [name]: untracked(() => toSignal(subject, options)) });
    }
  }

  /** A destroyed ref keeps what it showed, but no longer claims to be at work. */
  rest(): void {
    const values = Object.fromEntries(this.#subjects.map(([name, subject]) => [name, subject.value]));
    if (!values['isLoading']) return;
    const idle = { status: 'idle', snapshot: { status: 'idle', value: values['value'] }, connection: 'idle' };
    this.write({ ...values, ...idle, isLoading: false, isThreadLoading: false, runId: null } as SignalValues);
  }

  write(values: SignalValues): void {
    for (const [name, subject] of this.#subjects) if (subject.value !== values[name]) subject.next(values[name]);
  }
}
