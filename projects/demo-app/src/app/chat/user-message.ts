import { ChangeDetectionStrategy, Component, computed, input, linkedSignal, output } from '@angular/core';
import type { BaseMessage } from 'stream-resource';
import { Autofocus } from '../ui/autofocus';
import { Icon } from '../ui/icon';
import { SubmitOnEnter } from '../ui/submit-on-enter';

@Component({
  selector: 'app-user-message',
  imports: [Autofocus, Icon, SubmitOnEnter],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (isEditing()) {
      <form class="card" (submit)="$event.preventDefault(); save(box.value.trim())">
        <textarea
          #box
          appAutofocus
          appSubmitOnEnter
          class="field"
          aria-label="Edited message"
          [value]="message().text"
          (keydown.escape)="close()"
        ></textarea>
        <div class="row">
          <button class="button primary">Save and send</button>
          <button class="button" type="button" (click)="close()">Cancel</button>
        </div>
      </form>
    } @else {
      <article aria-label="You">{{ message().text }}</article>
      <div class="row actions">
        @if (message().delivery === 'failed') {
          <span class="failed">Not sent</span>
        }
        <ng-content />
        <button
          class="button icon"
          type="button"
          aria-label="Edit message"
          title="Edit"
          [disabled]="!canEdit() || message().delivery !== 'done'"
          (click)="isEditing.set(true)"
        >
          <app-icon name="edit" />
        </button>
      </div>
    }
  `,
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      align-items: end;
    }
    form {
      width: 100%;
    }
    article {
      max-width: 85%;
      padding: 0.55rem 0.95rem;
      border-radius: 1.1rem 1.1rem 0.3rem;
      background: var(--accent-soft);
      white-space: pre-wrap;
    }
    .actions {
      gap: 0;
      margin-bottom: -0.4rem;
    }
    .failed {
      color: var(--bad);
      font-size: 0.8125rem;
    }
  `,
})
export class UserMessage {
  readonly message = input.required<BaseMessage>();
  readonly canEdit = input.required<boolean>();
  readonly edited = output<string>();
  readonly closed = output();

  private readonly key = computed(() => this.message().key);
  /** Ends when another message takes this one's place. */
  protected readonly isEditing = linkedSignal({ source: this.key, computation: () => false });

  protected save(text: string): void {
    if (!text) return;
    this.edited.emit(text);
    this.close();
  }

  protected close(): void {
    this.isEditing.set(false);
    this.closed.emit();
  }
}
