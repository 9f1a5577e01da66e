import { ChangeDetectionStrategy, Component, computed, effect, linkedSignal, signal, viewChild } from '@angular/core';
import { type ThreadSummary, threadsResource, type ThreadsResourceRef } from 'stream-resource/threads';
import { ErrorWords } from 'stream-resource/ui';
import { INBOX_ASSISTANT, IS_OWN_SERVER } from '../settings';
import { Announcer } from '../ui/announcer';
import { Icon } from '../ui/icon';
import { InboxItem } from './inbox-item';
import { startSampleRuns } from './sample-requests';

/** Each row follows its thread, so they show a page at a time. */
const PAGE_SIZES = { waiting: 20, recent: 6 };

/** The lists keep up by themselves, since the app has `withLiveUpdates()`. */
@Component({
  selector: 'app-inbox-page',
  imports: [Announcer, ErrorWords, Icon, InboxItem],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './inbox-page.html',
  styles: `
    main {
      position: relative;
      height: 100%;
      padding: 1.5rem max(1rem, 50% - 34rem);
      overflow-y: auto;
      gap: 1.25rem;
    }
    h1 {
      font-size: 1.5rem;
    }
    .intro {
      flex: 1 1 18rem;
    }
    .columns {
      display: grid;
      grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
      gap: 1.5rem;
    }
    .empty {
      padding: 2rem 1rem;
      border: 1px dashed var(--line-strong);
      border-radius: var(--radius);
      text-align: center;
    }
    @media (width < 48rem) {
      .columns {
        grid-template-columns: minmax(0, 1fr);
      }
    }
  `,
})
export class InboxPage {
  protected readonly paused = threadsResource({ assistantId: INBOX_ASSISTANT, status: 'interrupted', pageSize: 100 });
  private readonly all = threadsResource({ assistantId: INBOX_ASSISTANT });
  private readonly inUse = signal<string[]>([]);

  protected readonly asking = computed(() => this.paused.threads().filter(isAsking));
  /** Longest wait first. A row keeps its place, and new ones go last, so that no button moves from under the pointer. */
  protected readonly waiting = linkedSignal({
    source: () => ({ rows: this.asking(), isWhole: !this.paused.hasMore(), inUse: this.inUse() }),
    computation: ({ rows, isWhole, inUse }, previous?: { value: ThreadSummary[] }): ThreadSummary[] => {
      const shown = previous?.value ?? [];
      if (!isWhole) return shown;
      const listed = new Map(rows.map((row) => [row.id, row]));
      const kept = shown.flatMap((row) => listed.get(row.id) ?? (inUse.includes(row.id) ? row : []));
      for (const { id } of kept) listed.delete(id);
      return [...kept, ...[...listed.values()].sort((a, b) => +new Date(a.updatedAt) - +new Date(b.updatedAt))];
    },
  });
  protected readonly recent = computed(() => {
    const asking = new Set(this.asking().map(({ id }) => id));
    // Only the list of paused threads reads the interrupts that Aegra's rows lack.
    return this.all.threads().filter((row) => !isAsking(row) && !(row.status === 'interrupted' && asking.has(row.id)));
  });
  protected readonly waitingCount = signal(PAGE_SIZES.waiting);
  protected readonly recentCount = signal(PAGE_SIZES.recent);
  protected readonly pageSizes = PAGE_SIZES;
  protected readonly hasSamples = !IS_OWN_SERVER;
  protected readonly haveSamplesFailed = signal(false);
  protected readonly announcer = viewChild.required(Announcer);

  constructor() {
    // Servers list the newest first, so the longest waits are on the last page.
    effect(() => loadMoreOf(this.paused));
    effect(() => this.recent().length <= this.recentCount() && loadMoreOf(this.all));
  }

  protected setInUse(id: string, isInUse: boolean): void {
    this.inUse.update((ids) => [...ids.filter((other) => other !== id), ...(isInUse ? [id] : [])]);
  }

  protected startSamples(): void {
    this.haveSamplesFailed.set(false);
    startSampleRuns(INBOX_ASSISTANT).catch(() => this.haveSamplesFailed.set(true));
  }
}

/** A run that was stopped is `interrupted` too, but asks nothing. */
function isAsking({ status, interrupts }: ThreadSummary): boolean {
  return status === 'interrupted' && !!interrupts?.length;
}

function loadMoreOf(list: ThreadsResourceRef): void {
  if (list.hasMore() && !list.isLoading() && !list.error()) void list.loadMore();
}
