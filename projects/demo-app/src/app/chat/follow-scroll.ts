import {
  afterNextRender,
  ChangeDetectionStrategy,
  Component,
  DestroyRef,
  type ElementRef,
  inject,
  input,
  linkedSignal,
  viewChild,
} from '@angular/core';
import { Icon } from '../ui/icon';

const NEAR_END_PX = 8;

/** Keeps the end of its content in view as it grows, until the reader scrolls up. */
@Component({
  selector: 'app-follow-scroll',
  imports: [Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <section #viewport tabindex="0" [attr.aria-label]="label()" (scroll)="onScroll()">
      <div #content><ng-content /></div>
    </section>
    @if (!isFollowing()) {
      <button class="button" type="button" (click)="follow(); viewport.focus()">
        <app-icon name="down" />Jump to latest
      </button>
    }
  `,
  styles: `
    :host {
      position: relative;
      flex: 1;
      min-height: 0;
    }
    section {
      position: relative;
      height: 100%;
      overflow-y: auto;
      overflow-anchor: none;
      outline-offset: -2px;
    }
    @media (width >= 48rem) {
      section {
        scrollbar-gutter: stable both-edges;
      }
    }
    button {
      position: absolute;
      bottom: 0.75rem;
      left: 50%;
      translate: -50%;
      border-radius: 2rem;
      box-shadow: 0 2px 12px #00000026;
    }
  `,
})
export class FollowScroll {
  readonly label = input.required<string>();
  /** What is being shown. When it changes, following starts again. */
  readonly subject = input<unknown>();

  protected readonly isFollowing = linkedSignal({ source: this.subject, computation: () => true });

  private readonly viewport = viewChild.required<ElementRef<HTMLElement>>('viewport');
  private readonly content = viewChild.required<ElementRef<HTMLElement>>('content');
  private lastTop = 0;

  constructor() {
    const observer = new ResizeObserver(() => this.isFollowing() && this.follow());
    inject(DestroyRef).onDestroy(() => observer.disconnect());
    afterNextRender(() => {
      observer.observe(this.viewport().nativeElement);
      observer.observe(this.content().nativeElement);
    });
  }

  follow(): void {
    const viewport = this.viewport().nativeElement;
    this.isFollowing.set(true);
    viewport.scrollTop = viewport.scrollHeight;
    this.lastTop = viewport.scrollTop;
  }

  protected onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.viewport().nativeElement;
    // Growing content also leaves the end behind, so only a move upwards counts as the reader's wish.
    if (scrollHeight - clientHeight - scrollTop < NEAR_END_PX) this.isFollowing.set(true);
    else if (scrollTop < this.lastTop) this.isFollowing.set(false);
    this.lastTop = scrollTop;
  }
}
