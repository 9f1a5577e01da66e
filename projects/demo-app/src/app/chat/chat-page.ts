import { ChangeDetectionStrategy, Component, inject } from '@angular/core';
import { ActivatedRoute, Router, RouterLink } from '@angular/router';
import { Chat, provideChatUi } from 'stream-resource/ui';
import { HAS_AG_UI } from '../settings';
import { ThreadLayout } from '../threads/thread-layout';
import { Icon } from '../ui/icon';
import { queryParam } from '../ui/query-param';
import { Switch } from '../ui/switch';
import { AssistantPicker } from './assistant-picker';
import { BarChart } from './bar-chart';
import { chatAgent, chosenAssistant, injectAssistantOf, isSubAgent } from './chat-agent';
import { Memories } from './memories';
import { ProtocolSwitch } from './protocol-switch';
import { loadHighlighter, loadMath } from './renderers';
import { SUGGESTIONS } from './suggestions';

@Component({
  selector: 'app-chat-page',
  imports: [AssistantPicker, Chat, Icon, Memories, ProtocolSwitch, RouterLink, Switch, ThreadLayout],
  providers: [
    provideChatUi({ highlight: loadHighlighter, math: loadMath, components: { ui: { 'bar-chart': BarChart } } }),
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './chat-page.html',
  styles: `
    code {
      white-space: nowrap;
    }
    .switches {
      justify-content: center;
      gap: 0.25rem 1.25rem;
      margin: -0.4rem 0 0.5rem;
      color: var(--muted);
    }
  `,
})
export class ChatPage {
  protected readonly inline = queryParam('inline');
  protected readonly agent = chatAgent({
    // Asked once for each message, which is why the switch is locked during a run.
    showMessage: (origin) => !!this.inline() || !isSubAgent(origin),
  });
  protected readonly assistantId = chosenAssistant();
  protected readonly suggestions = SUGGESTIONS;
  protected readonly hasAgUi = HAS_AG_UI;
  protected readonly isAgUi = !!inject(ActivatedRoute).snapshot.data['isAgUi'];
  protected readonly assistantOf = this.isAgUi ? undefined : injectAssistantOf();

  private readonly router = inject(Router);

  protected setInline(isOn: boolean): void {
    const queryParams = { inline: isOn || null };
    void this.router.navigate([], { queryParams, queryParamsHandling: 'merge', replaceUrl: true });
  }
}
