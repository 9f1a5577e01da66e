import {
  afterNextRender,
  booleanAttribute,
  DestroyRef,
  Directive,
  ElementRef,
  inject,
  input,
  signal,
} from '@angular/core';

/** How near the end a reader has to scroll for following to start again. */
const NEAR_END_PX = 32;
/** Scroll positions are fractions, and heights are rounded. */
const AT_END_PX = 2;

/**
 * Keeps the end of a scrolling element in view as its content grows, until the reader scrolls up. Wrap the content in
 * one child, whose size it watches.
 *
 * ```html
 * <div srFollow #scroll="srFollow" style="overflow: auto"><mat-list>…</mat-list></div>
 * <button [hidden]="scroll.isFollowing()" (click)="scroll.follow()">Jump to latest</button>
 * ```
 */
@Directive({
  selector: '[srFollow]',
  exportAs: 'srFollow',
  // The browser's own anchoring would move the position too, which reads as the reader scrolling.
  host: { '[style.overflow-anchor]': 'isFollowing() ? "none" : null' },
})
export class FollowScroll {
  /** False for content that is read from its top. */
  readonly srFollow = input(true, { transform: booleanAttribute });
  private readonly following = signal(true);
  /** False once the reader has scrolled up, until they reach the end again. */
  readonly isFollowing = this.following.asReadonly();

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private lastTop = 0;

  constructor() {
    const destroyRef = inject(DestroyRef);
    afterNextRender(() => {
      // Not a host listener, which would run change detection in each frame of an answer.
      this.host.addEventListener('scroll', () => this.onScroll(), { passive: true });
      // What the reader unfolds must not scroll away from them.
      this.host.addEventListener('click', ({ target }) => {
        if ((target as Element).closest('summary, sr-long-text button')) this.following.set(false);
      });
      // An app's tests may run in jsdom, which has no layout.
      if (typeof ResizeObserver === 'undefined') return;
      const observer = new ResizeObserver(() => this.onResize());
      observer.observe(this.host);
      for (const child of Array.from(this.host.children)) observer.observe(child);
      destroyRef.onDestroy(() => observer.disconnect());
    });
  }

  /** Scrolls to the end, and follows from there. */
  follow(): void {
    this.following.set(true);
    this.host.scrollTop = this.host.scrollHeight;
    this.lastTop = this.host.scrollTop;
  }

  private gap(): number {
    return this.host.scrollHeight - this.host.clientHeight - this.host.scrollTop;
  }

  private onResize(): void {
    if (this.srFollow() && (this.isFollowing() || this.gap() < AT_END_PX)) this.follow();
  }

  private onScroll(): void {
    const { scrollTop } = this.host;
    const gap = this.gap();
    // Growing content also leaves the end behind, so only a move upwards counts as the reader's wish.
    if (scrollTop < this.lastTop) this.following.set(gap < AT_END_PX);
    else if (gap < NEAR_END_PX) this.following.set(true);
    this.lastTop = scrollTop;
  }
}
