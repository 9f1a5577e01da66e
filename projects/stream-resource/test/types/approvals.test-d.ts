import type { Signal } from '@angular/core';
import { type Approval, pendingApprovals, type StreamResourceRef } from 'stream-resource';

declare const plain: StreamResourceRef;
declare const typed: StreamResourceRef<{ topic: string }, { interrupt: { question: string }; resume: boolean }>;
declare const given: Signal<typeof typed>;

export const approvals: Signal<Approval[]>[] = [
  pendingApprovals(plain),
  pendingApprovals(typed),
  pendingApprovals(given),
];

// @ts-expect-error An edit needs its action.
void pendingApprovals(plain)()[0]?.decide([{ type: 'edit' }]);
