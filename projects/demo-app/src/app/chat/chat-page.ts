import { ChangeDetectionStrategy, Component, signal, viewChild } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { RunOutcome } from 'stream-resource';
import { CHAT_ASSISTANT } from '../settings';
import { ThreadLayout } from '../threads/thread-layout';
import { Announcer } from '../ui/announcer';
import { Composer } from '../ui/composer';
import { EmptyState } from '../ui/empty-state';
import { Icon } from '../ui/icon';
import { Loading } from '../ui/loading';
import { plainText } from '../ui/render-markdown';
import { RunNotices } from '../ui/run-notices';
import { Switch } from '../ui/switch';
import { chatAgent, isSubAgent } from './chat-agent';
import { Conversation } from './conversation';
import { FollowScroll } from './follow-scroll';
import { SendQueue } from './send-queue';
import { SUGGESTIONS } from './suggestions';

@Component({
  selector: 'app-chat-page',
  imports: [
    Announcer,
    Composer,
    Conversation,
    EmptyState,
    FollowScroll,
    Icon,
    Loading,
    RouterLink,
    RunNotices,
    SendQueue,
    Switch,
    ThreadLayout,
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './chat-page.html',
  styles: `
    .column {
      width: 100%;
      max-width: 48rem;
      margin: 0 auto;
      padding: 1rem;
    }
    .start {
      flex: 1;
      overflow-y: auto;
    }
    .dock {
      gap: 0.5rem;
      padding-block: 0.25rem 0.6rem;
    }
    app-switch {
      justify-self: end;
      color: var(--muted);
    }
  `,
})
export class ChatPage {
  protected readonly isInline = signal(false);
  protected readonly agent = chatAgent({
    onFinish: (outcome) => this.announce(outcome),
    // Asked once for each message, which is why the switch is locked during a run.
    showMessage: (origin) => this.isInline() || !isSubAgent(origin),
  });
  protected readonly assistantId = CHAT_ASSISTANT;
  protected readonly suggestions = SUGGESTIONS;

  private readonly announcer = viewChild.required(Announcer);
  private readonly scroll = viewChild(FollowScroll);

  protected send(text: string): void {
    this.agent.submit({ messages: [{ role: 'user', content: text }] });
    this.scroll()?.follow();
  }

  private announce({ status }: RunOutcome): void {
    // Not simply the last message: a queued one may already follow the answer.
    const answer = this.agent.messages().findLast(({ type }) => type === 'ai');
    if (status === 'success' && answer) this.announcer().say(plainText(answer.text));
    if (status === 'interrupted') this.announcer().say('The agent is waiting for your decision.');
  }
}
