import { ChangeDetectionStrategy, Component, input, signal } from '@angular/core';
import { Icon } from '../ui/icon';
import { ThreadList } from './thread-list';

/** A page beside the list of its assistant's threads. On a phone the list is behind a button. */
@Component({
  selector: 'app-thread-layout',
  imports: [Icon, ThreadList],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[class.list-open]': 'isListOpen()', '(keydown.escape)': 'isListOpen.set(false)' },
  template: `
    <main>
      <div class="bar row">
        <button
          #toggle
          class="button icon toggle"
          type="button"
          aria-label="Threads"
          aria-controls="threads"
          [attr.aria-expanded]="isListOpen()"
          (click)="isListOpen.set(!isListOpen())"
        >
          <app-icon [name]="isListOpen() ? 'close' : 'menu'" />
        </button>
        <h1 class="grow truncate">{{ heading() }}</h1>
        <ng-content select="[toolbar]" />
      </div>
      <div class="content"><ng-content /></div>
    </main>
    <nav id="threads" aria-label="Threads">
      <app-thread-list
        [assistantId]="assistantId()"
        [selectedId]="threadId()"
        (opened)="isListOpen.set(false); toggle.focus()"
      />
    </nav>
  `,
  styles: `
    :host {
      display: grid;
      grid-template: 'list page' minmax(0, 1fr) / 16.5rem minmax(0, 1fr);
      height: 100%;
    }
    main {
      grid-area: page;
      display: grid;
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    }
    nav {
      grid-area: list;
      position: relative;
      overflow-y: auto;
      padding: 0.75rem;
      border-right: 1px solid var(--line);
      background: var(--panel);
    }
    .bar {
      height: 3.25rem;
      padding: 0 1rem;
      border-bottom: 1px solid var(--line);
    }
    .content {
      position: relative;
      display: flex;
      flex-direction: column;
      overflow-y: auto;
    }
    .toggle {
      display: none;
    }
    @media (width < 48rem) {
      :host {
        grid-template: 'page' minmax(0, 1fr) / minmax(0, 1fr);
      }
      :host(.list-open) {
        grid-template: 'page' auto 'list' minmax(0, 1fr) / minmax(0, 1fr);
      }
      :host(.list-open) .content,
      :host(:not(.list-open)) nav {
        display: none;
      }
      .toggle {
        display: inline-flex;
      }
    }
  `,
})
export class ThreadLayout {
  readonly heading = input.required<string>();
  readonly assistantId = input.required<string>();
  readonly threadId = input.required<string | null>();

  protected readonly isListOpen = signal(false);
}
