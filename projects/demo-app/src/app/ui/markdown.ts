import { ChangeDetectionStrategy, Component, computed, input, ViewEncapsulation } from '@angular/core';
import { renderBlocks } from './render-markdown';

@Component({
  selector: 'app-markdown',
  changeDetection: ChangeDetectionStrategy.OnPush,
  // Encapsulated styles do not reach what `innerHTML` makes.
  encapsulation: ViewEncapsulation.None,
  template: `
    @for (html of blocks(); track $index) {
      <div [innerHTML]="html"></div>
    }
  `,
  styles: `
    app-markdown {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 0.7rem;

      h2 {
        font-size: 1.05rem;
      }
      .title {
        font-size: 1.3rem;
      }
      ul,
      ol {
        margin: 0;
        padding-left: 1.4rem;
      }
      :not(pre) > code {
        padding: 0.1em 0.35em;
        border-radius: 0.3rem;
        background: var(--hover);
      }
      blockquote {
        margin: 0;
        padding-left: 1rem;
        border-left: 3px solid var(--line);
        color: var(--muted);
      }
      table {
        display: block;
        overflow-x: auto;
        border-collapse: collapse;
      }
      th,
      td {
        padding: 0.4rem 1.5rem 0.4rem 0;
        border-bottom: 1px solid var(--line);
      }
      th:not([align]) {
        text-align: start;
      }
    }
  `,
})
export class Markdown {
  readonly text = input.required<string>();
  protected readonly blocks = computed(() => renderBlocks(this.text()));
}
