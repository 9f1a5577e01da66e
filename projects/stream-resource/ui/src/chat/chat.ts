import { ChangeDetectionStrategy, Component, computed, DOCUMENT, inject, input, viewChild } from '@angular/core';
import { outputFromObservable, takeUntilDestroyed } from '@angular/core/rxjs-interop';
import type { MessageInput } from 'stream-resource';
import { Composer } from '../composer/composer';
import type { ChatUpload } from '../composer/draft';
import { DEFAULT_ACCEPT, DEFAULT_MAX_FILE_BYTES, DEFAULT_MAX_TEXT_BYTES } from '../composer/files';
import { ChatMessages } from '../messages/chat-messages';
import { untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { CHAT_SCOPE, ChatScope } from '../shared/scope';
import { ChatNotices } from './chat-notices';

/** A prompt that an empty chat offers. */
export type ChatSuggestion = string | { prompt: string; description?: string };

/** How servers refuse an id that is no UUID. */
const BAD_ID_STATUSES = [400, 422];

/**
 * A whole chat. It fills its parent's height. Content with the attribute `srWelcome` replaces the greeting.
 *
 * ```html
 * <sr-chat [agent]="agent" />
 * ```
 */
@Component({
  selector: 'sr-chat',
  imports: [ChatMessages, ChatNotices, Composer, Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE],
  templateUrl: './chat.html',
  styleUrl: './chat.css',
})
export class Chat {
  private readonly scope = inject(ChatScope);

  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  readonly suggestions = input<readonly ChatSuggestion[]>([]);
  /** Without it, files go inline in the message. */
  readonly upload = input<ChatUpload>();
  /** As on a file input. `''` turns attachments off. Default: PNG, JPEG, GIF, WebP, PDF and text files. */
  readonly accept = input(DEFAULT_ACCEPT);
  /** Default: 5 MB. */
  readonly maxFileBytes = input(DEFAULT_MAX_FILE_BYTES);
  /** For a text file that goes inline. Default: 200 kB. */
  readonly maxTextBytes = input(DEFAULT_MAX_TEXT_BYTES);
  /** Makes a run's input of the user's message. Default: `{ messages: [message] }`. */
  readonly toInput = input<(message: MessageInput) => object>();
  /** The user rated an answer. The buttons show only where this is listened to. */
  readonly feedback = outputFromObservable(this.scope.feedback);

  protected readonly labels = injectLabels();
  private readonly window = inject(DOCUMENT).defaultView;
  private readonly messages = viewChild.required(ChatMessages);
  private readonly composer = viewChild.required(Composer);

  protected readonly prompts = computed(() =>
    this.suggestions().map((one) => (typeof one === 'string' ? { prompt: one, description: undefined } : one)),
  );
  protected readonly hasBadId = computed(() => {
    const error = this.agent().error();
    return (
      error?.source === 'restore' && BAD_ID_STATUSES.includes(error.status ?? 0) && !this.agent().messages().length
    );
  });
  protected readonly isNotFound = computed(() => this.agent().isThreadMissing() || this.hasBadId());

  constructor() {
    this.scope.acted.pipe(takeUntilDestroyed()).subscribe(() => this.refocus());
  }

  /** Puts the focus in the composer. */
  focus(): void {
    this.composer().focus();
  }

  /** On a touch screen the composer would raise the keyboard over the answer. */
  protected refocus(): void {
    if (this.window?.matchMedia?.('(pointer: coarse)').matches) this.messages().focus();
    else this.focus();
  }
}
