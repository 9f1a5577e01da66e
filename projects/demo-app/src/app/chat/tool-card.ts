import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import type { Subgraph, ToolCall } from 'stream-resource';
import { Icon } from '../ui/icon';
import { StatusChip } from '../ui/status-chip';
import { ToolArgs } from './tool-args';

/** A tool call, or the sub-agent that works inside one. */
@Component({
  selector: 'app-tool-card',
  imports: [Icon, StatusChip, ToolArgs],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'card', role: 'group', '[attr.aria-label]': 'kind() + " " + call().name' },
  template: `
    <div class="row">
      <app-icon [name]="kind() === 'Tool' ? 'tool' : 'agent'" />
      <span class="grow truncate"
        ><code>{{ call().name }}</code
        >&ngsp;<span class="muted">{{ kind() }}</span></span
      >
      <app-status-chip [status]="call().status" />
    </div>
    <!-- The approval card shows those of a paused call. -->
    @if (call().status !== 'interrupted') {
      <app-tool-args [args]="call().args" />
    }
    @if (output(); as output) {
      <p>{{ output }}</p>
    }
  `,
  styles: `
    :host {
      gap: 0.45rem;
      padding-block: 0.65rem;
      background: var(--panel);
    }
    app-icon {
      color: var(--accent);
    }
    code {
      margin-right: 0.3rem;
      font-weight: 700;
    }
    p {
      padding-top: 0.45rem;
      border-top: 1px solid var(--line);
      font-size: 0.875rem;
      white-space: pre-wrap;
    }
  `,
})
export class ToolCard {
  readonly call = input.required<ToolCall>();
  readonly subgraph = input<Subgraph>();

  /** `subgraphs()` covers the latest turn, so in earlier ones only the tool's name tells. */
  protected readonly kind = computed(() =>
    this.subgraph() || this.call().name.endsWith('_agent') ? 'Sub-agent' : 'Tool',
  );
  protected readonly output = computed(
    () => this.call().result?.text ?? this.subgraph()?.messages.findLast(({ type }) => type === 'ai')?.text,
  );
}
