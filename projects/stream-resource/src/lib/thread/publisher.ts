import type { Member, Notice, Platform } from './member';
import type { ThreadView } from './thread-view';

/** Shows a thread to its refs in one pass, and at most once per throttle for what streams. */
export class Publisher {
  /** Oldest first. */
  members: readonly Member[] = [];
  readonly #platform: Platform;
  readonly #view: () => ThreadView;
  #notices: Notice[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isDirty = false;

  constructor(platform: Platform, view: () => ThreadView) {
    this.#platform = platform;
    this.#view = view;
  }

  /** Is delivered after the next publish. */
  notify(notice: Notice): void {
    this.#notices.push(notice);
  }

  now(): void {
    this.#isDirty = false;
    const { members } = this;
    const notices = this.#notices;
    this.#notices = [];
    if (!members.length) return;
    const view = this.#view();
    this.#platform.publish(() => {
      for (const member of members) member.show(view);
      // A callback may destroy a ref or switch its thread.
      for (const notice of notices)
        for (const member of members) if (this.members.includes(member)) member.notify(notice);
    });
  }

  throttled(isUrgent = false): void {
    this.#isDirty = true;
    if (this.#timer !== undefined && !isUrgent) return;
    const ms = Math.min(...this.members.map((member) => member.throttleMs));
    if (this.#timer === undefined && ms > 0 && ms < Infinity) {
      // A timer, since a hidden tab gets no frames.
      this.#timer = setTimeout(() => {
        this.#timer = undefined;
        if (this.#isDirty) this.throttled();
      }, ms);
    }
    this.now();
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.members = [];
  }
}
