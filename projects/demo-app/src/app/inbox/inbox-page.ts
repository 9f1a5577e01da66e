import { ChangeDetectionStrategy, Component, computed, signal, viewChild } from '@angular/core';
import { threadsResource } from 'stream-resource/threads';
import { ErrorWords } from 'stream-resource/ui';
import { INBOX_ASSISTANT, IS_OWN_SERVER } from '../settings';
import { Announcer } from '../ui/announcer';
import { Icon } from '../ui/icon';
import { InboxItem } from './inbox-item';
import { startSampleRuns } from './sample-requests';

const RECENT_ROWS = 6;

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
  protected readonly paused = threadsResource({ assistantId: INBOX_ASSISTANT, status: 'interrupted' });
  private readonly all = threadsResource({ assistantId: INBOX_ASSISTANT });

  /** Longest wait first, so that a new one moves no button from under the pointer. A stopped run asks nothing. */
  protected readonly waiting = computed(() =>
    this.paused
      .threads()
      .filter(({ interrupts }) => interrupts?.length)
      .sort((a, b) => +new Date(a.updatedAt) - +new Date(b.updatedAt)),
  );
  protected readonly recent = computed(() =>
    this.all
      .threads()
      .filter(({ status }) => status !== 'interrupted')
      .slice(0, RECENT_ROWS),
  );
  protected readonly hasSamples = !IS_OWN_SERVER;
  protected readonly haveSamplesFailed = signal(false);
  protected readonly overtaken = signal<string | undefined>(undefined);
  protected readonly announcer = viewChild.required(Announcer);

  protected startSamples(): void {
    this.haveSamplesFailed.set(false);
    startSampleRuns(INBOX_ASSISTANT).catch(() => this.haveSamplesFailed.set(true));
  }
}
