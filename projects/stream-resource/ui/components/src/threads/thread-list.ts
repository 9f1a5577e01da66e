import {
  afterNextRender,
  ChangeDetectionStrategy,
  Component,
  computed,
  effect,
  ElementRef,
  inject,
  Injector,
  input,
  linkedSignal,
  output,
  signal,
  untracked,
} from '@angular/core';
import { outputFromObservable } from '@angular/core/rxjs-interop';
import { Subject } from 'rxjs';
import type { ThreadsResourceRef, ThreadSummary } from 'stream-resource/threads';
import { injectLabels } from '../shared/chat-ui';
import { Autofocus, isPlainEnter, Press } from '../shared/events';
import { Icon } from '../shared/icon';
import { IconButton } from '../shared/icon-button';

const STATUS_LABELS = { busy: 'threadBusy', interrupted: 'threadInterrupted', error: 'threadError' } as const;

/** What the user is doing at one row. */
interface RowTask {
  id: string;
  kind: 'rename' | 'delete';
  title: string;
}

/**
 * The threads of a `threadsResource()`, with search, paging, rename and delete.
 *
 * ```html
 * <sr-thread-list [list]="list" [threadId]="agent.threadId()" (threadIdChange)="agent.switchThread($event)" />
 * ```
 */
@Component({
  selector: 'sr-thread-list',
  imports: [Autofocus, Icon, IconButton, Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-stack' },
  templateUrl: './thread-list.html',
  styleUrl: './thread-list.css',
})
export class ThreadList {
  private readonly searches = new Subject<string>();

  readonly list = input.required<ThreadsResourceRef>();
  /** The thread that is open. */
  readonly threadId = input<string | null | undefined>(null);
  /** Another thread to open, or `null` for a new one. */
  readonly threadIdChange = output<string | null>();
  /** The user has chosen a row, be it the open thread's, or "New thread". For closing a drawer. */
  readonly chosen = output();
  /** For the list's `search` option. Where this is not listened to, the loaded threads are filtered. */
  readonly searchChange = outputFromObservable(this.searches);

  protected readonly labels = injectLabels();
  protected readonly statusLabels = STATUS_LABELS;
  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly injector = inject(Injector);

  /** What one user has typed here is not shown to the next. */
  private readonly userKey = computed(() => this.list().userKey());
  protected readonly query = signal('');
  protected readonly task = linkedSignal({
    source: () => [this.threadId(), this.userKey()],
    computation: (): RowTask | undefined => undefined,
  });
  /** What last failed at each row, and the list's error that told of it. */
  protected readonly failures = linkedSignal({
    source: this.userKey,
    computation: (): ReadonlyMap<string, RowTask> => new Map(),
  });
  private readonly rowError = signal<unknown>(undefined);

  protected readonly hasLoadFailed = computed(() => !!this.list().error() && this.list().error() !== this.rowError());
  protected readonly rows = computed(() => {
    const query = this.searches.observed ? '' : this.query().trim().toLowerCase();
    return this.list()
      .threads()
      .filter(({ title }) => title.toLowerCase().includes(query));
  });

  constructor() {
    effect(() => {
      this.userKey();
      untracked(() => this.query() && this.search(''));
    });
    // A browser takes the focus from an element that moves, as a row does when its thread changes.
    effect(() => {
      this.rows();
      untracked(() => this.keepFocus());
    });
  }

  protected search(query: string): void {
    this.query.set(query);
    this.searches.next(query);
  }

  protected open(id: string | null): void {
    this.task.set(undefined);
    // Opening the open thread again would reset what the app shows of it, such as the chosen version.
    if (!id || id !== this.threadId()) this.threadIdChange.emit(id);
    this.chosen.emit();
  }

  /** A title that failed to save is offered again. */
  protected begin(kind: RowTask['kind'], { id, title }: ThreadSummary): void {
    this.task.set({ id, kind, title: this.failures().get(id)?.title ?? title });
  }

  protected cancel({ id, kind }: RowTask): void {
    this.task.set(undefined);
    this.focusIn(id, kind);
  }

  protected onTitleKey(event: KeyboardEvent, task: RowTask, title: string): void {
    if (!isPlainEnter(event)) return;
    // The same key would go on to press the button that gets the focus.
    event.preventDefault();
    void this.rename(task, title);
  }

  protected async rename(task: RowTask, title: string): Promise<void> {
    if (title.trim()) await this.carryOut({ ...task, title }, this.list().rename(task.id, title));
    else this.cancel(task);
  }

  protected async delete(task: RowTask): Promise<void> {
    const rows = this.rows();
    const at = rows.findIndex(({ id }) => id === task.id);
    const isDeleted = await this.carryOut(task, this.list().delete(task.id), (rows[at + 1] ?? rows[at - 1])?.id);
    if (isDeleted && task.id === this.threadId()) this.threadIdChange.emit(null);
  }

  private async carryOut(task: RowTask, request: Promise<boolean>, focusId = task.id): Promise<boolean> {
    this.task.set(undefined);
    this.failures.update((all) => new Map([...all].filter(([id]) => id !== task.id)));
    this.focusIn(focusId, 'open');
    if (await request) return true;
    this.rowError.set(this.list().error());
    this.failures.update((all) => new Map(all).set(task.id, task));
    // The row has moved or gone meanwhile. The focus brings it back into view, unless the user has gone on.
    if (this.host.matches(':focus-within') || this.host.ownerDocument.activeElement?.localName === 'body') {
      this.focusIn(task.id, task.kind);
    }
    return false;
  }

  private keepFocus(): void {
    const document = this.host.ownerDocument;
    const focused = document.activeElement as HTMLElement | null;
    if (!focused || !this.host.contains(focused)) return;
    afterNextRender(() => document.activeElement === document.body && focused.focus(), { injector: this.injector });
  }

  private focusIn(id: string, action: string): void {
    afterNextRender(
      () => {
        const row = Array.from(this.host.querySelectorAll('li')).find(({ dataset }) => dataset['id'] === id);
        row?.scrollIntoView?.({ block: 'nearest' });
        (row?.querySelector<HTMLElement>(`[data-action=${action}]`) ?? this.host.querySelector('button'))?.focus();
      },
      { injector: this.injector },
    );
  }
}
