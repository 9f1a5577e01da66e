import {
  afterNextRender,
  ChangeDetectionStrategy,
  Component,
  computed,
  ElementRef,
  inject,
  Injector,
  input,
  linkedSignal,
  viewChild,
} from '@angular/core';
import type { BaseMessage } from 'stream-resource';
import { CancelWarning, wouldCancelInterrupt } from '../interrupts/cancel-warning';
import type { Agent } from '../shared/agent';
import { Attachments } from '../shared/attachments';
import { injectLabels } from '../shared/chat-ui';
import { attachedBlocks, contentOf } from '../shared/content';
import { Autofocus, isPlainEnter, Press } from '../shared/events';
import { IconButton } from '../shared/icon-button';
import { ChatScope } from '../shared/scope';
import { ActionsOutlet } from '../views/actions-outlet';
import { ChatMessage } from './chat-message';
import { CopyButton } from './copy-button';
import { VersionPicker } from './version-picker';

/** The user's message, with what they can do to it. */
@Component({
  selector: 'sr-question',
  imports: [
    ActionsOutlet,
    Attachments,
    Autofocus,
    CancelWarning,
    ChatMessage,
    CopyButton,
    IconButton,
    Press,
    VersionPicker,
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './question.html',
  styles: `
    :host {
      display: block;
    }
    .actions {
      justify-content: end;
      gap: 0;
      min-height: var(--sr-target);
      margin-top: 0.15em;
    }
    .sr-problem {
      margin-inline-end: 0.6em;
    }
    .editor {
      margin-bottom: 1em;
      border-color: transparent;
      background: var(--sr-bubble);
    }
    .editor > .sr-row:last-child {
      justify-content: end;
    }
    @media (hover: hover) {
      :host(:not(:hover, :focus-within)) .on-hover {
        opacity: 0;
      }
    }
  `,
})
export class Question {
  readonly agent = input.required<Agent>();
  readonly message = input.required<BaseMessage>();
  readonly hasActions = input.required<boolean>();

  protected readonly labels = injectLabels();
  protected readonly scope = inject(ChatScope);
  private readonly injector = inject(Injector);
  private readonly editButton = viewChild<unknown, ElementRef<HTMLElement>>('edit', { read: ElementRef });

  private readonly key = computed(() => this.message().key);
  /** `undefined` while the editor is closed. It closes when another message takes this one's place. */
  protected readonly editorText = linkedSignal({ source: this.key, computation: (): string | undefined => undefined });
  protected readonly attached = computed(() => attachedBlocks(this.message().content));
  protected readonly unsent = computed(() =>
    this.message().delivery === 'failed'
      ? this.agent()
          .unsent()
          .find(({ messages }) => messages.some(({ key }) => key === this.key()))
      : undefined,
  );
  protected readonly canEdit = computed(
    () => !!this.unsent() || (this.message().delivery === 'done' && !this.agent().isLoading()),
  );
  /** It is about one text and one question of the agent, and goes when either does. */
  protected readonly isWarning = linkedSignal({
    source: () => [this.editorText(), this.unsent(), this.unsent() && this.agent().interrupts()],
    computation: () => false,
  });

  protected onKey(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.isComposing) this.cancel();
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    this.send();
  }

  /** Sends what is in the editor, or else the unsent message as it is. */
  protected send(isConfirmed = false): void {
    const editorText = this.editorText();
    const content = contentOf(editorText?.trim() ?? this.message().text, this.attached());
    if (!this.canEdit() || (editorText !== undefined && !content)) return;
    if (this.unsent() && wouldCancelInterrupt(this.agent()) && !isConfirmed) return this.isWarning.set(true);
    void (editorText === undefined ? this.unsent()?.retry() : this.agent().edit(this.message(), content));
    this.editorText.set(undefined);
    this.scope.acted.next();
  }

  protected cancel(): void {
    this.editorText.set(undefined);
    afterNextRender(() => this.editButton()?.nativeElement.focus(), { injector: this.injector });
  }
}
