import { ChangeDetectionStrategy, Component, type ElementRef, inject, input, signal, viewChild } from '@angular/core';
import { Router } from '@angular/router';
import type { StreamResourceRef } from 'stream-resource';
import { type ThreadSummary, threadsResource } from 'stream-resource/threads';
import { ThreadList } from 'stream-resource/ui';
import { Icon } from '../ui/icon';

/** A page beside the list of its assistant's threads. On a phone the list is behind a button. */
@Component({
  selector: 'app-thread-layout',
  imports: [Icon, ThreadList],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[class.list-open]': 'isListOpen()', '(keydown.escape)': 'closeList()' },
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
      <sr-thread-list
        [list]="list"
        [threadId]="agent().threadId()"
        (threadIdChange)="open($event)"
        (chosen)="closeList()"
        (searchChange)="search.set($event)"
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
  readonly agent = input.required<Pick<StreamResourceRef, 'threadId' | 'switchThread'>>();
  /** A graph's list also holds the threads of the assistants that were made from it. Each opens with its own. */
  readonly assistantOf = input<(thread: ThreadSummary) => string | undefined>();

  protected readonly isListOpen = signal(false);
  protected readonly search = signal('');
  protected readonly list = threadsResource({ assistantId: this.assistantId, search: this.search });

  private readonly router = inject(Router);
  private readonly toggle = viewChild.required<ElementRef<HTMLElement>>('toggle');

  async open(thread: string | null): Promise<void> {
    // A thread whose first message failed has no id, so the URL alone would not leave it.
    if (!thread) this.agent().switchThread(null);
    const row = this.list.threads().find(({ id }) => id === thread);
    const assistant = row && this.assistantOf()?.(row);
    const queryParams = { thread, branch: null, ...(assistant && { assistant }) };
    await this.router.navigate([], { queryParams, queryParamsHandling: 'merge' });
  }

  protected closeList(): void {
    if (this.isListOpen()) this.toggle().nativeElement.focus();
    this.isListOpen.set(false);
  }
}
