import type { StreamEvent } from 'stream-resource/internal';
import type { ViewChange } from '../state/thread-model';
import type { Member, Notice, Platform } from './member';
import type { Outbox } from './outbox/outbox';
import type { ThreadView } from './thread-view';
import type { Trace } from './trace';

/** Shows a thread to its refs in one pass, and at most once per throttle for what streams. */
export class Publisher {
  /** Told of each notice, also while the thread has no ref. */
  readonly listeners = new Set<(notice: Notice) => void>();
  readonly tracers = new Set<(trace: Trace) => void>();
  readonly #platform: Platform;
  readonly #outbox: Outbox;
  readonly #view: () => ThreadView;
  #members: readonly Member[] = [];
  /** The shortest that any member asks for. */
  #throttleMs = 0;
  #isOverheard = false;
  #notices: Notice[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The most that has changed since the last publish. */
  #change: ViewChange | undefined;

  constructor(platform: Platform, outbox: Outbox, view: () => ThreadView) {
    this.#platform = platform;
    this.#outbox = outbox;
    this.#view = view;
  }

  /** Oldest first. */
  get members(): readonly Member[] {
    return this.#members;
  }

  get isOverheard(): boolean {
    return this.#isOverheard || this.tracers.size > 0;
  }

  seat(members: readonly Member[]): void {
    this.#members = members;
    this.#throttleMs = members.reduce((least, { throttleMs }) => Math.min(least, throttleMs), Infinity);
    this.#isOverheard = members.some(({ overhear }) => overhear);
  }

  /** At once, as a log is wanted in the order and at the pace of the wire. */
  overhear(event: StreamEvent): void {
    for (const member of this.#members) member.overhear?.(event);
    this.trace({ type: 'event', event });
  }

  trace(trace: Trace): void {
    for (const tracer of this.tracers) tracer(trace);
  }

  /** Is delivered after the next publish. */
  notify(notice: Notice): void {
    this.#notices.push(notice);
  }

  now(): void {
    this.#change = undefined;
    const { members } = this;
    const notices = this.#notices;
    this.#notices = [];
    this.#outbox.sync();
    if (!members.length && !notices.length) return;
    const view = this.#view();
    this.#platform.publish(() => {
      for (const member of members) member.screen.show(view);
      for (const listener of this.listeners) notices.forEach(listener);
      // A callback may destroy a ref or switch its thread.
      for (const notice of notices) {
        for (const member of members) if (this.members.includes(member)) member.notify(notice);
      }
    });
  }

  /** For a keystroke, whose cost must not grow with the conversation. */
  typed(): void {
    this.#platform.publish(() => this.#members.forEach(({ screen }) => screen.showEntries(this.#outbox.entries)));
  }

  /** Publishes at once if nothing has been for a while, and otherwise when that while is over. */
  throttled(change: ViewChange = 'other'): void {
    if (change !== 'tokens' || !this.#change) this.#change = change;
    if (this.#timer === undefined || change === 'urgent') this.#flush();
  }

  #flush(): void {
    const ms = this.#throttleMs;
    // A timer, since a hidden tab gets no frames.
    if (ms && ms < Infinity) this.#timer ??= setTimeout(this.#onTimer, ms);
    if (this.#change !== 'tokens') return this.now();
    this.#change = undefined;
    this.#platform.publish(this.#showTokens);
  }

  readonly #onTimer = (): void => {
    this.#timer = undefined;
    if (this.#change) this.#flush();
  };

  readonly #showTokens = (): void => {
    const members = this.#members;
    for (let at = 0; at < members.length; at++) members[at]!.screen.showTokens();
  };

  dispose(): void {
    clearTimeout(this.#timer);
    this.seat([]);
  }
}
