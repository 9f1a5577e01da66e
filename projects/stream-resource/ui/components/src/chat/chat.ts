import { ChangeDetectionStrategy, Component, computed, DOCUMENT, inject, viewChild } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { Composer } from '../composer/composer';
import { ChatMessages } from '../messages/chat-messages';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { CHAT_SCOPE, ChatScope } from '../shared/scope';
import { ChatInputs, type ChatSuggestion } from './chat-inputs';
import { ChatNotices } from './chat-notices';
import { isBadThreadId } from './error-words';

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
export class Chat extends ChatInputs {
  protected readonly labels = injectLabels();
  private readonly window = inject(DOCUMENT).defaultView;
  private readonly messages = viewChild.required(ChatMessages);
  private readonly composer = viewChild.required(Composer);

  protected readonly prompts = computed(() => this.suggestions().map(toPrompt));
  private readonly isAnswered = computed(() => {
    const agent = this.agent();
    if (agent.isLoading() || agent.error() || agent.nextNodes().length || agent.interrupt()) return false;
    const last = agent.messages().at(-1);
    return last?.type === 'ai' && last.delivery === 'done';
  });
  protected readonly nextPrompts = computed(() => (this.isAnswered() ? (this.followUps() ?? []).map(toPrompt) : []));
  protected readonly hasBadId = computed(() => {
    const error = this.agent().error();
    return !!error && isBadThreadId(error) && !this.agent().messages().length;
  });
  protected readonly isNotFound = computed(() => this.agent().isThreadMissing() || this.hasBadId());

  constructor() {
    super();
    inject(ChatScope)
      .acted.pipe(takeUntilDestroyed())
      .subscribe(() => this.refocus());
  }

  /** Puts the focus in the composer. */
  focus(): void {
    this.composer().focus();
  }

  /** As `focus()`, but on a touch screen it goes to the conversation: the keyboard would cover the answer. */
  refocus(): void {
    if (this.window?.matchMedia?.('(pointer: coarse)').matches) this.messages().focus();
    else this.focus();
  }
}

function toPrompt(suggestion: ChatSuggestion): Exclude<ChatSuggestion, string> {
  return typeof suggestion === 'string' ? { prompt: suggestion } : suggestion;
}
