import {
  afterNextRender,
  ChangeDetectionStrategy,
  Component,
  type ElementRef,
  inject,
  Injector,
  input,
  output,
  signal,
  viewChild,
} from '@angular/core';
import { RouterLink } from '@angular/router';
import { Autofocus } from '../ui/autofocus';
import { Icon } from '../ui/icon';

@Component({
  selector: 'app-thread-item',
  imports: [Autofocus, Icon, RouterLink],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[class.selected]': 'isSelected()' },
  template: `
    @switch (mode()) {
      @case ('rename') {
        <form class="grow" (submit)="$event.preventDefault(); save(box.value.trim())">
          <input
            #box
            appAutofocus
            class="field"
            aria-label="Thread title"
            [value]="name()"
            (keydown.escape)="$event.stopPropagation(); close()"
          />
        </form>
        <button class="button icon" type="button" aria-label="Cancel" (click)="close()">
          <app-icon name="close" />
        </button>
      }
      @case ('delete') {
        <button class="button grow" type="button" (click)="remove.emit(); mode.set('link')">Delete for good</button>
        <button appAutofocus class="button" type="button" (click)="close()">Keep</button>
      }
      @default {
        <a
          #link
          class="grow row"
          [routerLink]="[]"
          [queryParams]="{ thread: threadId() }"
          [attr.aria-current]="isSelected() || null"
          (click)="opened.emit()"
        >
          <span class="grow truncate">{{ name() }}</span>
          @if (statusNotes[status()]; as note) {
            <i role="img" [class]="status()" [attr.aria-label]="note" [title]="note"></i>
          }
        </a>
        @if (isSelected()) {
          <button class="button icon" type="button" aria-label="Rename thread" (click)="mode.set('rename')">
            <app-icon name="edit" />
          </button>
          <button class="button icon" type="button" aria-label="Delete thread" (click)="mode.set('delete')">
            <app-icon name="trash" />
          </button>
        }
      }
    }
  `,
  styles: `
    :host {
      display: flex;
      align-items: center;
      min-height: 2.4rem;
      border-radius: 0.5rem;
      font-size: 0.875rem;
    }
    :host(:hover),
    :host(.selected) {
      background: var(--hover);
    }
    a {
      padding: 0.5rem 0.6rem;
      border-radius: inherit;
      color: inherit;
      text-decoration: none;
    }
    i {
      width: 0.5rem;
      height: 0.5rem;
      border-radius: 50%;
      background: var(--accent);
    }
    .interrupted {
      background: var(--warn);
    }
    .error {
      background: var(--bad);
    }
  `,
})
export class ThreadItem {
  readonly threadId = input.required<string>();
  readonly name = input.required<string>();
  readonly status = input.required<string>();
  readonly isSelected = input.required<boolean>();
  readonly opened = output();
  readonly rename = output<string>();
  readonly remove = output();

  protected readonly mode = signal<'link' | 'rename' | 'delete'>('link');
  protected readonly statusNotes: Record<string, string> = { busy: 'Running', interrupted: 'Paused', error: 'Failed' };

  private readonly injector = inject(Injector);
  private readonly link = viewChild<ElementRef<HTMLElement>>('link');

  protected save(title: string): void {
    if (title) this.rename.emit(title);
    this.close();
  }

  protected close(): void {
    this.mode.set('link');
    afterNextRender(() => this.link()?.nativeElement.focus(), { injector: this.injector });
  }
}
