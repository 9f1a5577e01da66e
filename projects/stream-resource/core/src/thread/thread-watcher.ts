import type { ThreadActivity } from 'stream-resource/internal';
import type { LiveThread } from './live-thread';

/** So that a server which cannot choose threads by id still shows those that have just changed. */
const LEAST_ROWS = 20;
const GONE = 'gone';
const UNLISTED = 'unlisted';

/** Keeps the open threads of a page up to date with what happens to them elsewhere. */
export class ThreadWatcher {
  /** A version that each thread's view is at least as new as. It was read before the state, or a run could fall between. */
  readonly #versions = new WeakMap<LiveThread, string>();

  /** Asks once for all the threads of one server and user. Rejects if the server could not be asked. */
  async check(open: readonly LiveThread[], signal: AbortSignal): Promise<void> {
    const groups: LiveThread[][] = [];
    for (const thread of open.filter((thread) => isAtRest(thread) && thread.link.id && thread.link.can('activity'))) {
      const group = groups.find(([first]) => isAlike(first!, thread));
      if (group) group.push(thread);
      else groups.push([thread]);
    }
    const done = groups.map(async (group) => {
      const ids = [...new Set(group.map(({ link }) => link.id!))];
      const rows = await group[0]!.link.call('activity', { ids, limit: Math.max(ids.length, LEAST_ROWS) }, signal);
      const absent = { version: rows.every(({ id }) => ids.includes(id)) ? GONE : UNLISTED, isBusy: false };
      await Promise.all(group.map((one) => this.#follow(one, rows.find(({ id }) => id === one.link.id) ?? absent)));
    });
    await Promise.allSettled(done);
    await Promise.all(done);
  }

  async #follow(thread: LiveThread, { version, isBusy }: Omit<ThreadActivity, 'id'>): Promise<void> {
    const { link, failures, outbox } = thread.parts;
    if (!isAtRest(thread) || version === UNLISTED || version === this.#versions.get(thread)) return;
    // After `disconnect()`, the run shows only once it has ended.
    if (isBusy && outbox.lost) return;
    if (version !== GONE || link.exists) await thread.restore.start('catching-up');
    if (failures.has('restore') && link.exists) throw failures.shown;
    this.#versions.set(thread, version);
  }
}

/** A thread that is running or loading keeps itself current, and one that failed to load waits for `retry()`. */
function isAtRest({ link, members, scheduler }: LiveThread): boolean {
  return members.length > 0 && link.knowledge !== 'unknown' && scheduler.isIdle && !scheduler.isBusy;
}

function isAlike({ link: { address: a } }: LiveThread, { link: { address: b } }: LiveThread): boolean {
  return a.userKey === b.userKey && a.server === b.server;
}
