import {
  afterNextRender,
  ChangeDetectionStrategy,
  Component,
  ElementRef,
  inject,
  input,
  linkedSignal,
  signal,
} from '@angular/core';
import type { Agent } from '../shared/agent';
import { IS_IN_VIEW } from '../views/guarded-view';
import type { PageOfTurns } from './pages';
import { Turn } from './turn';

const VISIBILITY_EVENT = 'contentvisibilityautostatechange';

/** Some turns in a row. Off screen the browser skips their layout, and find-in-page still reaches their text. */
@Component({
  selector: 'sr-turn-page',
  imports: [Turn],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [{ provide: IS_IN_VIEW, useFactory: () => inject(TurnPage).isInView }],
  host: { '[class.empty]': '!isDue() && !wasSeen()' },
  // Turns are tracked by position, so that a version picker keeps the focus while its messages are swapped.
  template: `
    @if (isDue() || wasSeen()) {
      @for (row of rows(); track $index) {
        <sr-turn
          [agent]="agent()"
          [row]="row"
          [hasActions]="wasSeen()"
          [isAnswering]="row.turn.key === answeringKey()"
        />
      }
    }
  `,
  styles: `
    :host {
      display: block;
      /* Room for focus rings, which the containment would clip. */
      margin: 0 -1em -0.25em;
      padding: 0 1em 0.25em;
      content-visibility: auto;
      contain-intrinsic-height: auto 120em;
    }
    :host(.empty) {
      height: 120em;
    }
  `,
})
export class TurnPage {
  readonly agent = input.required<Agent>();
  readonly rows = input.required<PageOfTurns>();
  /** Whether it is one of the last, which show first. */
  readonly isRecent = input.required<boolean>();
  /** Whether its turn to be rendered has come. */
  readonly isDue = input.required<boolean>();
  readonly answeringKey = input.required<string | undefined>();

  readonly isInView = signal(false);
  /** Actions wait for this, since asking for a message's versions can load the history back to it. */
  protected readonly wasSeen = linkedSignal<boolean, boolean>({
    source: () => this.isRecent() || this.isInView(),
    computation: (isNear, previous) => isNear || !!previous?.value,
  });

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    afterNextRender(() => {
      this.isInView.set(this.isRecent() || !('contentVisibility' in host.style));
      host.addEventListener(VISIBILITY_EVENT, (event) => {
        if (event.target === host) this.isInView.set(!(event as ContentVisibilityAutoStateChangeEvent).skipped);
      });
    });
  }
}
