import { ChangeDetectionStrategy, Component, computed, inject, signal } from '@angular/core';
import { ActivatedRoute, Router, RouterLink } from '@angular/router';
import { Inspector } from 'stream-resource/devtools';
import { Chat, provideChatUi } from 'stream-resource/ui';
import { HAS_PROTOCOLS } from '../settings';
import { ThreadLayout } from '../threads/thread-layout';
import { Icon } from '../ui/icon';
import { queryParam } from '../ui/query-param';
import { Switch } from '../ui/switch';
import { AssistantPicker } from './assistant-picker';
import { BarChart } from './bar-chart';
import { chatAgent, chosenAssistant, injectAssistantOf, isSubAgent } from './chat-agent';
import { Memories } from './memories';
import { type ProtocolName, ProtocolPicker } from './protocol-picker';
import { loadHighlighter, loadMath } from './renderers';
import { AI_SDK_SUGGESTIONS, SUGGESTIONS } from './suggestions';

@Component({
  selector: 'app-chat-page',
  imports: [AssistantPicker, Chat, Icon, Inspector, Memories, ProtocolPicker, RouterLink, Switch, ThreadLayout],
  providers: [
    provideChatUi({ highlight: loadHighlighter, math: loadMath, components: { ui: { 'bar-chart': BarChart } } }),
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './chat-page.html',
  styles: `
    code {
      white-space: nowrap;
    }
    sr-inspector {
      flex: none;
      height: 45%;
      margin: 0 1rem 1rem;
    }
    sr-inspector[hidden] {
      display: none;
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
  protected readonly hasProtocols = HAS_PROTOCOLS;
  protected readonly protocol: ProtocolName = inject(ActivatedRoute).snapshot.data['protocol'] ?? 'LangGraph';
  protected readonly isLangGraph = this.protocol === 'LangGraph';
  protected readonly assistantOf = this.isLangGraph ? injectAssistantOf() : undefined;
  protected readonly suggestions = this.protocol === 'AI SDK' ? AI_SDK_SUGGESTIONS : SUGGESTIONS;
  /** A real agent would write these into its state. The demo offers what the user has not tried yet. */
  protected readonly followUps = computed(() => {
    const said = new Set(this.agent.messages().map(({ content }) => content));
    return this.suggestions.filter(({ prompt }) => !said.has(prompt)).slice(0, 2);
  });
  protected readonly isInspecting = signal(false);

  private readonly router = inject(Router);

  protected setInline(isOn: boolean): void {
    const queryParams = { inline: isOn || null };
    void this.router.navigate([], { queryParams, queryParamsHandling: 'merge', replaceUrl: true });
  }
}
