import { ChangeDetectionStrategy, Component, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Chat, provideChatUi } from 'stream-resource/ui';
import { CHAT_ASSISTANT } from '../settings';
import { ThreadLayout } from '../threads/thread-layout';
import { Icon } from '../ui/icon';
import { Switch } from '../ui/switch';
import { chatAgent, isSubAgent } from './chat-agent';
import { loadHighlighter, loadMath } from './renderers';
import { SUGGESTIONS } from './suggestions';

@Component({
  selector: 'app-chat-page',
  imports: [Chat, Icon, RouterLink, Switch, ThreadLayout],
  providers: [provideChatUi({ highlight: loadHighlighter, math: loadMath })],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './chat-page.html',
  styles: `
    code {
      white-space: nowrap;
    }
    app-switch {
      align-self: center;
      margin: -0.4rem 0 0.5rem;
      color: var(--muted);
    }
    h2 {
      margin-bottom: 0.4rem;
      font-size: 1.5rem;
    }
  `,
})
export class ChatPage {
  protected readonly isInline = signal(false);
  protected readonly agent = chatAgent({
    // Asked once for each message, which is why the switch is locked during a run.
    showMessage: (origin) => this.isInline() || !isSubAgent(origin),
  });
  protected readonly assistantId = CHAT_ASSISTANT;
  protected readonly suggestions = SUGGESTIONS;
}
