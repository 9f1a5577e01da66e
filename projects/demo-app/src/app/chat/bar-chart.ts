import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';

/** The graph pushes `bar-chart` with these props. The component is the app's own. */
@Component({
  selector: 'app-bar-chart',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <figure class="card">
      <figcaption>{{ title() }}</figcaption>
      @for (bar of bars(); track $index) {
        <p class="row">
          <span class="muted">{{ bar.label }}</span>
          <i [style.width.%]="(75 * bar.value) / highest()"></i>
          {{ bar.value }}
        </p>
      }
    </figure>
  `,
  styles: `
    figure {
      margin: 0;
    }
    figcaption {
      font-weight: 600;
    }
    i {
      height: 1.25rem;
      border-radius: 0.3rem;
      background: var(--accent);
    }
  `,
})
export class BarChart {
  readonly title = input('');
  readonly bars = input<readonly { label: string; value: number }[]>([]);

  protected readonly highest = computed(() => Math.max(...this.bars().map(({ value }) => value)));
}
