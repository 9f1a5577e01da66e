import { ChangeDetectionStrategy, Component, computed, signal } from '@angular/core';
import { routeBranch } from 'stream-resource/router';
import { Chat } from 'stream-resource/ui';
import { ThreadLayout } from '../threads/thread-layout';
import { Switch } from '../ui/switch';
import { research } from './research-agent';
import { ResearchProgress } from './research-progress';
import { ResearchResults } from './research-results';

const LEAN_KEY = 'research-is-lean';

@Component({
  selector: 'app-research-page',
  imports: [Chat, ResearchProgress, ResearchResults, Switch, ThreadLayout],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './research-page.html',
  styles: `
    .panes {
      flex: 1;
      min-height: 0;
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 2fr) minmax(0, 3fr);
    }
    .state {
      position: relative;
      padding: 1rem;
      overflow: auto;
      border-left: 1px solid var(--line);
      outline-offset: -2px;
    }
    @media (width < 64rem) {
      .panes {
        flex: none;
        grid-template: 62dvh auto / minmax(0, 1fr);
      }
      .state {
        border-top: 1px solid var(--line);
        border-left: 0;
      }
    }
  `,
})
export class ResearchPage {
  // A ref keeps its stream mode, so there is one for each. They share the thread and its connection.
  private readonly full = research();
  private readonly lean = research('updates');

  protected readonly isLean = signal(localStorage.getItem(LEAN_KEY) === 'true');
  protected readonly current = computed(() => (this.isLean() ? this.lean : this.full));
  protected readonly topics = ['Heat pumps in cold climates', 'The four-day working week', 'Trees against city heat'];

  constructor() {
    routeBranch(this.full.agent);
  }

  protected setLean(isLean: boolean): void {
    this.isLean.set(isLean);
    localStorage.setItem(LEAN_KEY, String(isLean));
  }
}
