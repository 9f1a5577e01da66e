import { computed, linkedSignal, signal } from '@angular/core';
import type { ApprovalDecision, StreamResourceError } from 'stream-resource';
import { KeptForms } from './kept-forms';

export type FormKind = Exclude<ApprovalDecision['type'], 'approve'>;

/** How far the user has come with one approval. It outlives the card, so that a failed send shows what was decided. */
export class ApprovalForm {
  /** For the actions before the one that shows. */
  readonly decisions = signal<readonly ApprovalDecision[]>([]);
  readonly step = computed(() => this.decisions().length);
  readonly mode = linkedSignal({ source: this.step, computation: (): FormKind | undefined => undefined });
  /** Why the last answer was not sent. */
  readonly failure = signal<StreamResourceError | undefined>(undefined);
  readonly fields = new KeptForms();
}
