import {
  type Backend,
  type BackendRequests,
  type OnThread,
  signedOut,
  type ThreadDetails,
  toStreamError,
  uuid,
} from 'stream-resource/internal';
import type { ThreadChange } from 'stream-resource/internal/storage';
import { abortable } from './abort';
import type { Member, Platform, ThreadAddress } from './member';

type Requests = Required<BackendRequests>;

/** What we know of the thread. `stale`: a run may be going that we no longer follow, or we lack the state of one. */
export type Knowledge = 'unknown' | 'missing' | 'current' | 'stale';

/** Which thread this is, whether the server has it, and how to reach it. */
export class Link {
  readonly #abort = new AbortController();
  readonly signal = this.#abort.signal;
  readonly #sleepers = new Set<() => void>();
  #id: string | null;
  #newId = uuid();
  #knowledge: Knowledge = 'unknown';
  #member: Member;
  #isCreating = false;
  /** Another tab has changed the thread since we last began to fetch it. */
  hasNews = false;
  /** The last run that this page has seen end, or has cancelled. A server may go on listing it for a while. */
  lastRunId: string | undefined;

  constructor(
    readonly address: ThreadAddress,
    first: Member,
    readonly platform: Platform,
  ) {
    this.#id = address.threadId;
    this.#member = first;
  }

  get id(): string | null {
    return this.#id;
  }

  /** The id under which it is created if it has none: the same on each try, in case one reached the server. */
  get newId(): string {
    return this.#newId;
  }

  get knowledge(): Knowledge {
    return this.#knowledge;
  }

  get exists(): boolean {
    return this.#knowledge === 'current' || this.#knowledge === 'stale';
  }

  /** Whether a server has shown the thread to this user, and so will decide who else can read it. */
  get isGuarded(): boolean {
    return this.exists && !this.can('settled');
  }

  /** The newest ref, whose headers and `fetch` serve all but submissions. It stays when the last ref leaves. */
  get member(): Member {
    return this.#member;
  }

  /** An earlier page may have created the thread under this id, without hearing of it. */
  createAs(newId: string): void {
    if (!this.#isCreating) this.#newId = newId;
  }

  /** Gives an empty conversation its id before the server has it. */
  name(): void {
    this.#id = this.#newId;
    this.#knowledge = 'missing';
  }

  hearNews(): void {
    this.hasNews = this.can('snapshot');
  }

  serve(member: Member): void {
    this.#member = member;
  }

  /** The server has said how the thread stands. */
  learn(knowledge: Exclude<Knowledge, 'unknown'>): void {
    this.#knowledge = knowledge;
  }

  fallBehind(): void {
    if (this.exists) this.#knowledge = 'stale';
  }

  /** Nothing goes out for a user who has left, though the thread may not have been closed yet. */
  backendOf(member = this.#member): Backend {
    if (!this.address.isSignedIn()) throw signedOut();
    return member.backend;
  }

  can(name: keyof Backend): boolean {
    return !!this.#member.backend[name];
  }

  /** One request about this thread. Rejects with a `StreamResourceError`. */
  async call<Name extends keyof Requests>(
    name: Name,
    request: Omit<Parameters<Requests[Name]>[0], keyof OnThread> & Partial<Pick<OnThread, 'threadId'>>,
    signal = this.signal,
    member = this.#member,
  ): Promise<Awaited<ReturnType<Requests[Name]>>> {
    try {
      signal.throwIfAborted();
      const backend = this.backendOf(member);
      const send = backend[name] as ((request: object) => Promise<never>) | undefined;
      if (!send) throw backend.lacks(name);
      return await abortable(signal, send.call(backend, { threadId: this.#id, ...request, signal }));
    } catch (error) {
      throw toStreamError(error);
    }
  }

  /** Makes sure that the server has the thread. Resolves to whether it is new. */
  async create(sender: Member, details: ThreadDetails, signal: AbortSignal): Promise<boolean> {
    const isNew = !this.#id || this.#knowledge === 'missing';
    const threadId = this.#id ?? this.newId;
    this.#isCreating = true;
    if (sender.backend.createThread) await this.call('createThread', { threadId, ...details }, signal, sender);
    this.#id = threadId;
    this.learn('current');
    return isNew;
  }

  /** Tells the page's lists. */
  announceChange(of: ThreadChange['of'] = 'run'): void {
    if (this.#id) this.platform.threadChanged({ threadId: this.#id, of });
  }

  /** Calls back when it is worth trying the server again at once. Returns a function that stops it. */
  onWake(listener: () => void): () => void {
    this.#sleepers.add(listener);
    const unsubscribe = this.platform.onWake(listener);
    return () => {
      this.#sleepers.delete(listener);
      unsubscribe();
    };
  }

  wake(): void {
    for (const listener of [...this.#sleepers]) listener();
  }

  close(): void {
    this.#abort.abort();
  }
}
