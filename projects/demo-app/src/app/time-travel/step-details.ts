import { JsonPipe } from '@angular/common';
import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import { type Step, summarize } from './steps';

@Component({
  selector: 'app-step-details',
  imports: [JsonPipe],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'stack' },
  template: `
    @let snapshot = step().snapshot;
    <div>
      <h2>
        Checkpoint after <code>{{ step().author }}</code>
      </h2>
      <p class="muted">Step {{ snapshot.metadata?.step }} · Next: {{ snapshot.next.join(', ') || 'nothing' }}</p>
    </div>

    <ng-content />

    <section class="card" aria-label="What changed">
      <h3>What changed</h3>
      @for (change of step().changes; track $index) {
        <p class="line" [class]="change.kind">
          <code>{{ signs[change.kind] }} {{ change.subject }}</code
          ><span>{{ change.text }}</span>
        </p>
      } @empty {
        <p class="muted">
          {{
            step().parent || !snapshot.parent_checkpoint ? 'Nothing in the state.' : 'Load older checkpoints to see.'
          }}
        </p>
      }
    </section>

    <section class="card" aria-label="State">
      <h3>State</h3>
      @for (message of snapshot.values.messages; track $index) {
        <p class="line">
          <code>{{ message.type }}</code><span>{{ summarize(message) }}</span>
        </p>
      } @empty {
        <p class="muted">No messages yet.</p>
      }
      <details>
        <summary class="muted">As JSON</summary>
        <pre tabindex="0">{{ snapshot.values | json }}</pre>
      </details>
    </section>
  `,
  styles: `
    h2 {
      font-size: 1.1rem;
    }
    h2 code {
      font-size: 0.8em;
      font-weight: inherit;
    }
    h3 {
      color: var(--muted);
      font-size: 0.75rem;
      letter-spacing: 0.05em;
      text-transform: uppercase;
    }
    .card {
      gap: 0.4rem;
    }
    .line {
      display: grid;
      grid-template-columns: minmax(3.75rem, auto) minmax(0, 1fr);
      gap: 0.5rem;
      align-items: baseline;
      padding: 0.3rem 0.6rem;
      border-radius: 0.4rem;
      background: var(--panel);
      font-size: 0.875rem;
    }
    .line code {
      font-weight: 700;
    }
    .added {
      background: var(--good-soft);
    }
    .removed {
      background: var(--bad-soft);
    }
    .changed {
      background: var(--warn-soft);
    }
    pre {
      max-height: 24rem;
      margin-top: 0.5rem;
    }
  `,
})
export class StepDetails {
  readonly step = input.required<Step>();

  protected readonly signs = { added: '+', removed: '−', changed: '~' };
  protected readonly summarize = summarize;
}
