import { ChangeDetectionStrategy, Component, computed, effect, input, signal, untracked } from '@angular/core';
import { type AnyStreamResourceRef, type StreamResourceRef, ɵtracedThreads as tracedThreads } from 'stream-resource';
import { Disclosure } from './disclosure';
import { type LoggedRun, RunLog } from './run-log';

/**
 * For development: the runs of the ref's thread, with what each was sent and what came back, and the outbox. It records
 * while it is on the page.
 *
 * ```html
 * <sr-inspector [agent]="agent" />
 * ```
 */
@Component({
  selector: 'sr-inspector',
  imports: [Disclosure],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { role: 'region', 'aria-label': 'Inspector', dir: 'ltr', lang: 'en' },
  templateUrl: './inspector.html',
  styleUrl: './inspector.css',
})
export class Inspector {
  readonly agent = input.required<AnyStreamResourceRef>();

  readonly #log = signal<RunLog | undefined>(undefined);
  protected readonly ref = computed(() => this.agent() as StreamResourceRef);
  /** The ref opens the next user's thread a moment after `userKey` has changed, and nothing may show in that moment. */
  protected readonly log = computed(() =>
    this.#log()?.thread.userKey === this.ref().userKey() ? this.#log() : undefined,
  );

  constructor() {
    effect((onCleanup) => {
      const agent = this.agent();
      const subscription = untracked(() => tracedThreads(agent).subscribe((thread) => this.#keep(new RunLog(thread))));
      onCleanup(() => {
        subscription.unsubscribe();
        this.#keep(undefined);
      });
    });
  }

  protected factsOf(run: LoggedRun): [string, string][] {
    return Object.entries({
      Started: new Date(run.startedAt).toLocaleTimeString(),
      'First event': this.time(run.firstEventMs),
      Tokens: run.usage ?? '',
      'Run id': run.id ?? '',
    }).filter(([, value]) => value);
  }

  protected countOf({ events }: LoggedRun): string {
    const total = events.at(-1)?.number ?? 0;
    return total > events.length ? `last ${events.length} of ${total}` : `${total}`;
  }

  protected time(ms: number | undefined): string {
    if (ms === undefined) return '';
    return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(2)} s`;
  }

  #keep(log: RunLog | undefined): void {
    const old = untracked(this.#log);
    old?.thread.tracers.delete(old.record);
    log?.thread.tracers.add(log.record);
    this.#log.set(log);
  }
}
