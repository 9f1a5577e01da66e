import { ChangeDetectionStrategy, Component, inject, input, output } from '@angular/core';
import { Router, RouterLink } from '@angular/router';
import { threadsResource } from 'stream-resource/threads';
import { Icon } from '../ui/icon';
import { Loading } from '../ui/loading';
import { ThreadItem } from './thread-item';

@Component({
  selector: 'app-thread-list',
  imports: [Icon, Loading, RouterLink, ThreadItem],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'stack' },
  template: `
    <a #create class="button" [routerLink]="[]" [queryParams]="{}" (click)="opened.emit()"
      ><app-icon name="plus" />New thread</a
    >
    <ul class="plain-list">
      @for (thread of list.threads(); track thread.id) {
        <li>
          <app-thread-item
            [threadId]="thread.id"
            [name]="thread.title || 'Untitled'"
            [status]="thread.status"
            [isSelected]="thread.id === selectedId()"
            (opened)="opened.emit()"
            (rename)="list.rename(thread.id, $event)"
            (remove)="remove(thread.id); create.focus()"
          />
        </li>
      }
    </ul>
    @if (list.error(); as error) {
      <p class="muted">{{ error.message }}</p>
      <button class="button" type="button" (click)="list.reload()">Reload threads</button>
    } @else if (list.hasMore()) {
      <button class="button" type="button" (click)="list.loadMore()">Show more</button>
    } @else if (!list.threads().length) {
      @if (list.isLoading()) {
        <app-loading label="Loading threads…" />
      } @else {
        <p class="muted">Your threads will appear here.</p>
      }
    }
  `,
  styles: `
    p,
    app-loading {
      padding: 0 0.6rem;
    }
    ul:empty {
      display: none;
    }
  `,
})
export class ThreadList {
  readonly assistantId = input.required<string>();
  readonly selectedId = input.required<string | null>();
  readonly opened = output();

  private readonly router = inject(Router);
  protected readonly list = threadsResource({ assistantId: this.assistantId });

  protected async remove(threadId: string): Promise<void> {
    if (threadId === this.selectedId()) await this.router.navigate([], { queryParams: {} });
    await this.list.delete(threadId);
  }
}
