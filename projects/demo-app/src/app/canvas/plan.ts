import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import { type Status, StatusChip } from '../ui/status-chip';

/** An entry of the state's `todos`, as LangChain's to-do middleware writes it. */
export interface Todo {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

@Component({
  selector: 'app-plan',
  imports: [StatusChip],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (todos().length) {
      <section class="stack" aria-label="Plan" tabindex="0">
        <h2>Plan</h2>
        <ol class="plain-list">
          @for (todo of todos(); track $index) {
            <li class="row">
              <span class="grow">{{ todo.content }}</span>
              <app-status-chip [status]="statusOf(todo)" />
            </li>
          }
        </ol>
      </section>
    }
  `,
  styles: `
    section {
      gap: 0.35rem;
      max-height: 30dvh;
      padding: 0.85rem 1rem;
      overflow-y: auto;
      border-bottom: 1px solid var(--line);
      background: var(--panel);
      outline-offset: -2px;
    }
    li {
      padding-block: 0.1rem;
      font-size: 0.875rem;
    }
  `,
})
export class Plan {
  readonly todos = input.required<readonly Todo[]>();
  readonly isRunning = input.required<boolean>();

  protected statusOf({ status }: Todo): Status {
    if (status === 'in_progress') return this.isRunning() ? 'running' : 'cancelled';
    return status === 'completed' ? 'done' : 'waiting';
  }
}
