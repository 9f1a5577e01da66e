import { ChangeDetectionStrategy, Component, computed, signal, viewChild } from '@angular/core';
import { ThreadLayout } from '../threads/thread-layout';
import { Announcer } from '../ui/announcer';
import { Composer } from '../ui/composer';
import { EmptyState, type Suggestion } from '../ui/empty-state';
import { Loading } from '../ui/loading';
import { RunNotices } from '../ui/run-notices';
import { Switch } from '../ui/switch';
import { ByteMeter } from './byte-meter';
import { NodeFlow } from './node-flow';
import { research } from './research-agent';
import { ResearchResults } from './research-results';
import { type Traffic, TrafficCard } from './traffic-card';

const SUGGESTIONS: Suggestion[] = [
  { prompt: 'Heat pumps in cold climates', shows: 'Energy' },
  { prompt: 'The four-day working week', shows: 'Work' },
  { prompt: 'Trees against city heat', shows: 'Cities' },
];

@Component({
  selector: 'app-research-page',
  imports: [
    Announcer,
    Composer,
    EmptyState,
    Loading,
    NodeFlow,
    ResearchResults,
    RunNotices,
    Switch,
    ThreadLayout,
    TrafficCard,
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './research-page.html',
  styles: `
    .page {
      width: 100%;
      max-width: 62rem;
      margin: 0 auto;
      padding: 1rem;
    }
    h2 {
      font-size: 1.15rem;
    }
    progress {
      width: 100%;
      height: 0.4rem;
      overflow: hidden;
      border: 0;
      border-radius: 1rem;
      background: var(--hover);
      appearance: none;
    }
    progress::-webkit-progress-bar {
      background: none;
    }
    progress::-webkit-progress-value {
      background: var(--accent);
      transition: width 0.3s;
    }
    progress::-moz-progress-bar {
      background: var(--accent);
    }
  `,
})
export class ResearchPage {
  private readonly meter = new ByteMeter();
  // A ref keeps its stream mode, so there is one for each. They share the thread and its connection.
  private readonly full = research({ fetch: this.meter.fetch });
  private readonly lean = research({ fetch: this.meter.fetch, streamMode: 'updates' });
  private readonly announcer = viewChild.required(Announcer);

  protected readonly isLean = signal(false);
  protected readonly traffic = signal<Traffic | undefined>(undefined);
  protected readonly suggestions = SUGGESTIONS;
  protected readonly current = computed(() => (this.isLean() ? this.lean : this.full));
  protected readonly topic = computed(
    () =>
      this.current()
        .agent.messages()
        .find(({ type }) => type === 'human')?.text,
  );

  /** Each run gets a thread of its own, so that the two modes are measured on the same work. */
  protected async start(topic: string): Promise<void> {
    const { agent } = this.current();
    const mode = this.isLean() ? 'lean' : 'full';
    if (agent.isLoading()) await agent.stop();
    agent.switchThread(null);
    this.meter.bytes = 0;
    const { status } = await agent.submit({ messages: [{ role: 'user', content: topic }] });
    if (status !== 'success') return;
    this.traffic.update((last) => ({ ...(last?.topic === topic && last), topic, [mode]: this.meter.bytes }));
    this.announcer().say('The report is ready.');
  }

  protected compare({ topic, lean }: Traffic): void {
    this.isLean.set(lean === undefined);
    void this.start(topic);
  }
}
