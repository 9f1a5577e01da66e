import { NgTemplateOutlet } from '@angular/common';
import { ChangeDetectionStrategy, Component, computed, input, linkedSignal } from '@angular/core';
import type { BaseMessage, Subgraph, ToolCall } from 'stream-resource';
import { Markdown } from '../markdown/markdown';
import { Attachments } from '../shared/attachments';
import { injectLabels } from '../shared/chat-ui';
import { attachedBlocks } from '../shared/content';
import { Icon } from '../shared/icon';
import { LongText } from '../shared/long-text';
import { groupBy, haveSameItems } from '../shared/values';
import { injectViews } from '../views/find-view';
import { GuardedView } from '../views/guarded-view';
import { outcomeOf, progressOf, STATUS_LABELS } from './call-state';
import { ToolArgs } from './tool-args';

/** A tool call with its arguments, progress, sub-agents and result, or the app's own view of it. */
@Component({
  selector: 'sr-tool-call',
  imports: [Attachments, GuardedView, Icon, LongText, Markdown, NgTemplateOutlet, ToolArgs],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: {
    role: 'group',
    '[attr.aria-label]': 'subAgents().length ? labels().subAgent(name()) : labels().tool(name())',
    '[attr.data-name]': 'call().name',
    '[attr.data-status]': 'outcome().status',
  },
  templateUrl: './tool-call-card.html',
  styleUrl: './tool-call-card.css',
})
export class ToolCallCard {
  readonly call = input.required<ToolCall>();
  /** The ref's `subgraphs()`. Those that serve this call show inside it. */
  readonly subgraphs = input<readonly Subgraph[]>([]);

  protected readonly labels = injectLabels();
  private readonly views = injectViews('tools');

  protected readonly view = computed(() => this.views.any(this.call().name));
  protected readonly subAgents = computed(() => this.findSubAgents(), { equal: haveSameItems });
  protected readonly name = computed(() => this.subAgents()[0]?.label || this.call().name);
  protected readonly outcome = computed(() => outcomeOf(this.call(), this.labels()));
  protected readonly statusLabel = computed(() => this.labels()[STATUS_LABELS[this.outcome().status]]);
  protected readonly progress = computed(() => progressOf(this.call().progress));
  protected readonly attached = computed(() => attachedBlocks(this.call().result?.content));
  private readonly status = computed(() => this.call().status);
  protected readonly isActive = computed(() => this.status() === 'streaming' || this.status() === 'pending');
  /** Opens while it works and stays so. While it is paused, the approval shows its arguments. */
  protected readonly isOpen = linkedSignal<ToolCall['status'], boolean>({
    source: this.status,
    computation: (status, previous) => this.isActive() || (status !== 'interrupted' && !!previous?.value),
  });
  protected readonly steps = computed(() => this.subAgents().flatMap(stepsOf));
  /** A sub-agent's last words are usually its result. */
  protected readonly result = computed(() => {
    const { text } = this.outcome();
    return text === this.steps().at(-1)?.message.text ? '' : text;
  });
  /** A model may use an id again inside a sub-agent, which must not lead back here. */
  protected readonly nestedSubgraphs = computed(() => {
    const own = this.subAgents().map(({ namespace }) => `${namespace.join('|')}|`);
    return this.subgraphs().filter(({ namespace }) => own.some((start) => namespace.join('|').startsWith(start)));
  });

  private findSubAgents(): Subgraph[] {
    const { id } = this.call();
    const all = this.subgraphs().filter(({ toolCallId }) => toolCallId === id);
    const depth = Math.min(...all.map(({ namespace }) => namespace.length));
    return all.filter(({ namespace }) => namespace.length === depth);
  }
}

function stepsOf({ messages, toolCalls = [] }: Subgraph): { message: BaseMessage; calls: ToolCall[] }[] {
  const calls = groupBy(toolCalls, ({ messageKey }) => messageKey);
  return messages
    .filter(({ type }) => type === 'ai')
    .map((message) => ({ message, calls: calls.get(message.key) ?? [] }));
}
