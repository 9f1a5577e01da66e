import { ChangeDetectionStrategy, Component, computed, ElementRef, inject, input } from '@angular/core';
import { injectLabels } from '../shared/chat-ui';
import { Icon } from '../shared/icon';
import { LongText } from '../shared/long-text';
import type { Citation } from './citations';
import { nameOf } from './marks';

/** The sources under an answer, numbered as their marks are, and folded under them what they say. */
@Component({
  selector: 'sr-sources',
  imports: [Icon, LongText],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <ol class="sr-list sr-row" [attr.aria-label]="labels().sources">
      @for (citation of citations(); track $index) {
        <li class="source" tabindex="-1" [attr.data-index]="$index">
          <span class="number">{{ $index + 1 }}</span>
          @if (citation.href) {
            <a class="name sr-truncate" dir="auto" target="_blank" rel="noopener noreferrer" [href]="citation.href">{{
              names()[$index]
            }}</a>
          } @else {
            <span class="name" dir="auto">{{ names()[$index] }}</span>
          }
        </li>
      }
    </ol>
    @if (hasQuotes()) {
      <details>
        <summary class="sr-summary">{{ labels().quotes }}<sr-icon name="expand" /></summary>
        @for (citation of citations(); track $index) {
          @if (citation.quotes.length) {
            <figure class="sr-note" tabindex="-1" [attr.data-index]="$index">
              <figcaption>
                <span class="number">{{ $index + 1 }}</span> <bdi>{{ names()[$index] }}</bdi>
              </figcaption>
              @for (quote of citation.quotes; track $index) {
                <blockquote><sr-long-text [text]="quote" /></blockquote>
              }
            </figure>
          }
        }
      </details>
    }
  `,
  styleUrl: './sources.css',
})
export class Sources {
  readonly citations = input.required<readonly Citation[]>();

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  protected readonly labels = injectLabels();
  protected readonly names = computed(() => this.citations().map((citation) => nameOf(citation, this.labels())));
  protected readonly hasQuotes = computed(() => this.citations().some(({ quotes }) => quotes.length));

  /** Moves the focus to what the source says, or else to its name. */
  show(citation: Citation): void {
    const index = this.citations().indexOf(citation);
    const entry = [...this.host.querySelectorAll<HTMLElement>(`[data-index="${index}"]`)].at(-1);
    entry?.closest('sr-sources > details')?.setAttribute('open', '');
    entry?.focus();
  }
}
