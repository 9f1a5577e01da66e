import { ChangeDetectionStrategy, Component, computed, input, signal } from '@angular/core';

/** A row that opens. Put costly content behind `@if (fold.isOpen())`. */
@Component({
  selector: 'sr-inspector-fold',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <details #details (toggle)="isOpen.set(details.open)">
      <summary>
        <ng-content select="[srMark]" />
        <span class="heading">{{ heading() }}</span>
        <span class="preview" aria-hidden="true">{{ isOpen() ? '' : preview() }}</span>
        <span class="note">{{ note() }}</span>
      </summary>
      <div>
        @if (isOpen() && text()) {
          <pre>{{ text() }}</pre>
        }
        <ng-content />
      </div>
    </details>
  `,
  styleUrl: './disclosure.css',
})
export class Disclosure {
  readonly heading = input.required<string>();
  readonly note = input('');
  readonly text = input('');
  readonly isOpen = signal(false);

  protected readonly preview = computed(() => this.text().slice(0, 400).replace(/\s+/g, ' '));
}
