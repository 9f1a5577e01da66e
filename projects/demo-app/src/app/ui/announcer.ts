import { ChangeDetectionStrategy, Component, signal } from '@angular/core';

/** Tells screen readers one thing, once. A live region around a streaming answer would speak at every token. */
@Component({
  selector: 'app-announcer',
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { role: 'status', class: 'visually-hidden' },
  template: `
    @for (announcement of latest(); track announcement.id) {
      <p>{{ announcement.text }}</p>
    }
  `,
})
export class Announcer {
  /** Each gets an element of its own, so that the same words are spoken again. */
  protected readonly latest = signal<{ id: number; text: string }[]>([]);

  say(text: string): void {
    this.latest.update(([last]) => [{ id: (last?.id ?? 0) + 1, text }]);
  }
}
