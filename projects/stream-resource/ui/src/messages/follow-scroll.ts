import { afterNextRender, DestroyRef, Directive, ElementRef, inject, input, signal } from '@angular/core';

/** How near the end a reader has to scroll for following to start again. */
const NEAR_END_PX = 32;
/** Scroll positions are fractions, and heights are rounded. */
const AT_END_PX = 2;

/** Keeps the end of its first child in view as that grows, until the reader scrolls up. */
@Directive({ selector: '[srFollow]', exportAs: 'srFollow', host: { '[class.following]': 'isFollowing()' } })
export class FollowScroll {
  /** False for content that is read from its top. */
  readonly srFollow = input.required<boolean>();
  readonly isFollowing = signal(true);

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private lastTop = 0;

  constructor() {
    const destroyRef = inject(DestroyRef);
    afterNextRender(() => {
      // Not a host listener, which would run change detection in each frame of an answer.
      this.host.addEventListener('scroll', () => this.onScroll(), { passive: true });
      // What the reader unfolds must not scroll away from them.
      this.host.addEventListener('click', ({ target }) => {
        if ((target as Element).closest('summary, sr-long-text button')) this.isFollowing.set(false);
      });
      // An app's tests may run in jsdom, which has no layout.
      if (typeof ResizeObserver === 'undefined') return;
      const observer = new ResizeObserver(() => this.onResize());
      observer.observe(this.host);
      observer.observe(this.host.firstElementChild!);
      destroyRef.onDestroy(() => observer.disconnect());
    });
  }

  follow(): void {
    this.isFollowing.set(true);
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
    if (scrollTop < this.lastTop) this.isFollowing.set(gap < AT_END_PX);
    else if (gap < NEAR_END_PX) this.isFollowing.set(true);
    this.lastTop = scrollTop;
  }
}
