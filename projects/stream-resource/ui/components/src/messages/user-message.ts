import { ChangeDetectionStrategy, Component, inject, input } from '@angular/core';
import { CancelWarning } from '../interrupts/cancel-warning';
import { Attachments } from '../shared/attachments';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { IconButton } from '../shared/icon-button';
import { ChatScope } from '../shared/scope';
import { ActionsOutlet } from '../views/actions-outlet';
import { ChatMessage } from './chat-message';
import { CopyButton } from './copy-button';
import { MessageEditor, MessageEditorBox, MessageEditorButton } from './message-editor';
import { VersionPicker } from './version-picker';

/** The user's message, with what they can do to it. */
@Component({
  selector: 'sr-user-message',
  imports: [
    ActionsOutlet,
    Attachments,
    CancelWarning,
    ChatMessage,
    CopyButton,
    IconButton,
    MessageEditorBox,
    MessageEditorButton,
    Press,
    VersionPicker,
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  hostDirectives: [{ directive: MessageEditor, inputs: ['srEdit: message', 'agent'] }],
  templateUrl: './user-message.html',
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
export class UserMessage {
  readonly hasActions = input.required<boolean>();

  protected readonly labels = injectLabels();
  protected readonly scope = inject(ChatScope);
  protected readonly editor = inject(MessageEditor);

  constructor() {
    this.editor.sent.subscribe(() => this.scope.acted.next());
  }
}
