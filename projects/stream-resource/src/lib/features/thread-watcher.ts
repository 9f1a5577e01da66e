import type { ThreadActivity } from '../backend/backend';
import type { LiveThread } from '../thread/live-thread';

/** So that a server which cannot choose threads by id still shows those that have just changed. */
const LEAST_ROWS = 20;
const GONE = 'gone';
const UNLISTED = 'unlisted';

/** Keeps the open threads of a page up to date with what happens to them elsewhere. */
export class ThreadWatcher {
  /** Each open thread, and a version that its view is known to be at least as new as. */
  readonly #versions = new Map<LiveThread, string | undefined>();
  readonly #document: Document;
  #opening: LiveThread[] = [];

  constructor(document: Document) {
    this.#document = document;
  }

  add(thread: LiveThread): void {
    if (this.#versions.has(thread)) return;
    this.#versions.set(thread, undefined);
    thread.link.signal.addEventListener('abort', () => this.#versions.delete(thread));
    if (this.#document.visibilityState === 'hidden') return;
    if (this.#opening.push(thread) === 1) queueMicrotask(() => void this.#noteVersions().catch(() => undefined));
  }

  /** Rejects if the server could not be asked. */
  async check(signal: AbortSignal): Promise<void> {
    const threads = [...this.#versions.keys()].filter(isAtRest);
    await look(threads, signal, (thread, row) => this.#follow(thread, row));
  }

  /** A version that is read before a thread's state spares the first check a second fetch of that state. */
  async #noteVersions(): Promise<void> {
    const isLoading = (thread: LiveThread): boolean => thread.restore.phase === 'loading';
    await look(this.#opening.splice(0).filter(isLoading), undefined, (thread, { version, isBusy }) => {
      if (isLoading(thread) && !isBusy && this.#versions.has(thread)) this.#versions.set(thread, version);
    });
  }

  async #follow(thread: LiveThread, { version, isBusy }: Row): Promise<void> {
    const { failures, outbox } = thread.scheduler.context;
    if (!isAtRest(thread) || version === UNLISTED || version === this.#versions.get(thread)) return;
    // After `disconnect()`, the run shows only once it has ended.
    if (isBusy && outbox.shelf.lost) return;
    if (version !== GONE || thread.link.exists) await catchUp(thread);
    if (failures.has('restore') && thread.link.exists) throw failures.shown;
    if (this.#versions.has(thread)) this.#versions.set(thread, version);
  }
}

type Row = Omit<ThreadActivity, 'id'>;

async function catchUp({ restore, scheduler }: LiveThread): Promise<void> {
  const { model, failures, outbox, publisher } = scheduler.context;
  const before = model.conversation.values;
  await restore.start('catching-up');
  // Someone else has gone on from a run that failed here. Input that was never sent keeps its error.
  const hasMovedOn = scheduler.isBusy || (model.conversation.values !== before && !model.nextNodes.length);
  if (!hasMovedOn || !failures.has('run') || outbox.shelf.unsent.length) return;
  failures.clear('run');
  publisher.now();
}

/** A thread that is running or loading keeps itself current, and one that failed to load waits for `retry()`. */
function isAtRest({ link, members, scheduler }: LiveThread): boolean {
  return members.length > 0 && link.knowledge !== 'unknown' && scheduler.isIdle && !scheduler.isBusy;
}

/** One request for all the threads of one server and user. */
async function look(
  threads: LiveThread[],
  signal: AbortSignal | undefined,
  use: (thread: LiveThread, row: Row) => Promise<void> | void,
): Promise<void> {
  const groups: LiveThread[][] = [];
  for (const thread of threads.filter(({ link }) => link.id && link.can('activity'))) {
    const group = groups.find(([first]) => isAlike(first!, thread));
    if (group) group.push(thread);
    else groups.push([thread]);
  }
  const done = groups.map(async (group) => {
    const ids = [...new Set(group.map(({ link }) => link.id!))];
    const rows = await group[0]!.link.call('activity', { ids, limit: Math.max(ids.length, LEAST_ROWS) }, signal);
    const absent = { version: rows.every(({ id }) => ids.includes(id)) ? GONE : UNLISTED, isBusy: false };
    await Promise.all(group.map((thread) => use(thread, rows.find(({ id }) => id === thread.link.id) ?? absent)));
  });
  await Promise.allSettled(done);
  await Promise.all(done);
}

function isAlike({ link: a }: LiveThread, { link: b }: LiveThread): boolean {
  const [one, other] = [a.member.credentials, b.member.credentials];
  const isSameUser =
    a.address.userKey === b.address.userKey && (one.source === other.source || one.sent === other.sent);
  return isSameUser && a.address.server === b.address.server;
}
