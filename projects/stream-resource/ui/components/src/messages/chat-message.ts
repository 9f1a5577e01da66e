import { ChangeDetectionStrategy, Component, computed, input, viewChild } from '@angular/core';
import type { BaseMessage, Subgraph, ToolCall } from 'stream-resource';
import { type Citation, citationsOf } from '../citations/citations';
import { Sources } from '../citations/sources';
import { Markdown } from '../markdown/markdown';
import { Attachments } from '../shared/attachments';
import { injectLabels } from '../shared/chat-ui';
import { attachedBlocks } from '../shared/content';
import { Icon } from '../shared/icon';
import { LongText } from '../shared/long-text';
import { CHAT_SCOPE } from '../shared/scope';
import { haveSameItems } from '../shared/values';
import { ToolCallCard } from '../tools/tool-call-card';
import { injectViews } from '../views/find-view';
import { GuardedView } from '../views/guarded-view';

/** One message of the user or the agent, without actions. */
@Component({
  selector: 'sr-message',
  imports: [Attachments, GuardedView, Icon, LongText, Markdown, Sources, ToolCallCard],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE],
  host: {
    class: 'sr-stack',
    role: 'article',
    '[attr.aria-label]': 'isOwn() ? labels().you : labels().agent',
    '[attr.aria-busy]': 'isStreaming() || null',
    '[attr.data-type]': 'message().type',
    '[attr.data-delivery]': 'message().delivery',
  },
  templateUrl: './chat-message.html',
  styleUrl: './chat-message.css',
})
export class ChatMessage {
  readonly message = input.required<BaseMessage>();
  /** The ref's `toolCalls()`, or some of them. Those of this message show. */
  readonly toolCalls = input<readonly ToolCall[]>([]);
  /** The ref's `subgraphs()`, for the sub-agents inside those calls. */
  readonly subgraphs = input<readonly Subgraph[]>([]);

  protected readonly labels = injectLabels();
  private readonly views = injectViews('message');
  protected readonly view = computed(() => this.views.any(this.message().type));
  private readonly key = computed(() => this.message().key);
  protected readonly isOwn = computed(() => this.message().type === 'human');
  protected readonly isStreaming = computed(() => this.message().delivery === 'streaming');
  protected readonly calls = computed(() => this.toolCalls().filter(({ messageKey }) => messageKey === this.key()));
  protected readonly isThinking = computed(() => this.isStreaming() && !this.message().text && !this.calls().length);
  protected readonly attached = computed(() => attachedBlocks(this.message().content), { equal: haveSameItems });
  protected readonly citations = computed(() => citationsOf(this.message(), this.labels().untitledSource), {
    equal: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });
  private readonly sources = viewChild(Sources);
  /** A property, since the app's own view is handed it. */
  protected readonly showSource = (citation: Citation): void => this.sources()?.show(citation);
}
