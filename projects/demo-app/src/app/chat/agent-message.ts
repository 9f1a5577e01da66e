import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import type { BaseMessage, Subgraph, ToolCall } from 'stream-resource';
import { Markdown } from '../ui/markdown';
import { isSubAgent } from './chat-agent';
import { ToolCard } from './tool-card';

@Component({
  selector: 'app-agent-message',
  imports: [Markdown, ToolCard],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <article class="stack" [class.aside]="speaker()" [attr.aria-label]="speaker() ? 'Sub-agent' : 'Agent'">
      @if (speaker(); as speaker) {
        <code class="muted">{{ speaker }}</code>
      }
      @if (message().reasoning; as reasoning) {
        <details [open]="isThinking()">
          <summary>{{ isThinking() ? 'Thinking…' : 'Reasoning' }}</summary>
          <p class="muted">{{ reasoning }}</p>
        </details>
      }
      @if (message().text; as text) {
        <app-markdown [text]="text" />
      }
      @for (call of ownCalls(); track call.id) {
        <app-tool-card [call]="call" [subgraph]="isInline() ? undefined : subgraphOf(call)" />
      }
      @switch (message().delivery) {
        @case ('stopped') {
          <p class="muted">Stopped</p>
        }
        @case ('failed') {
          <p class="muted">Cut short by an error</p>
        }
      }
    </article>
  `,
  styles: `
    .aside {
      gap: 0.1rem;
      padding-left: 0.75rem;
      border-left: 2px solid var(--accent);
    }
    summary {
      font-size: 0.875rem;
    }
    details p {
      margin: 0.4rem 0 0 0.2rem;
      padding-left: 0.75rem;
      border-left: 2px solid var(--line);
      white-space: pre-wrap;
    }
  `,
})
export class AgentMessage {
  readonly message = input.required<BaseMessage>();
  readonly toolCalls = input.required<ToolCall[]>();
  readonly subgraphs = input.required<Subgraph[]>();
  readonly isInline = input.required<boolean>();

  protected readonly isThinking = computed(() => this.message().delivery === 'streaming' && !this.message().text);
  protected readonly ownCalls = computed(() =>
    this.toolCalls().filter((call) => this.message().tool_calls?.some(({ id }) => id === call.id)),
  );
  /** The tool whose sub-agent wrote the message, if one did. */
  protected readonly speaker = computed(() => {
    const { origin } = this.message();
    if (!origin || !isSubAgent(origin)) return undefined;
    const subgraph = this.subgraphs().find(({ namespace }) => namespace.join() === origin.namespace.join());
    return this.toolCalls().find(({ id }) => id === subgraph?.toolCallId)?.name ?? 'Sub-agent';
  });

  protected subgraphOf(call: ToolCall): Subgraph | undefined {
    return this.subgraphs().find(({ toolCallId }) => toolCallId === call.id);
  }
}
