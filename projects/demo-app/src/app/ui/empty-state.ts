import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import { Icon, type IconName } from './icon';

export interface Suggestion {
  prompt: string;
  /** What it shows off. */
  shows: string;
}

@Component({
  selector: 'app-empty-state',
  imports: [Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <app-icon [name]="icon()" />
    <h2>{{ heading() }}</h2>
    <p><ng-content /></p>
    <div>
      @for (suggestion of suggestions(); track suggestion.prompt) {
        <button class="card" type="button" (click)="choose.emit(suggestion.prompt)">
          {{ suggestion.prompt }} <span class="muted">{{ suggestion.shows }}</span>
        </button>
      }
    </div>
  `,
  styles: `
    :host {
      display: grid;
      justify-items: center;
      gap: 0.6rem;
      max-width: 46rem;
      width: 100%;
      margin: 0 auto;
      padding-top: 4vh;
      text-align: center;
    }
    app-icon {
      padding: 0.7rem;
      border-radius: 1rem;
      background: var(--accent-soft);
      color: var(--accent);
      font-size: 1.4rem;
    }
    h2 {
      font-size: 1.5rem;
    }
    p {
      max-width: 32rem;
      color: var(--muted);
    }
    div {
      display: flex;
      flex-wrap: wrap;
      justify-content: center;
      gap: 0.6rem;
      width: 100%;
      margin-top: 1rem;
    }
    button {
      flex: 1 1 13rem;
      max-width: 24rem;
      gap: 0;
      padding-block: 0.65rem;
      color: inherit;
      font: inherit;
      text-align: start;
      cursor: pointer;
    }
    button:hover {
      border-color: var(--accent);
    }
  `,
})
export class EmptyState {
  readonly icon = input.required<IconName>();
  readonly heading = input.required<string>();
  readonly suggestions = input.required<readonly Suggestion[]>();
  readonly choose = output<string>();
}
