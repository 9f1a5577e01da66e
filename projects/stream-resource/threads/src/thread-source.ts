import type { Interrupt } from 'stream-resource';
import { toStreamError } from 'stream-resource/internal';
import {
  type Connect,
  interruptsOf,
  lacks,
  LARGEST_PAGE,
  type ListEdit,
  type ListSource,
  type LoadRequest,
  missingRoute,
  parseState,
  type Rows,
} from 'stream-resource/internal/client';
import type { ThreadSummary } from './ref';
import { titleMatcher, toSummary, versionOf, withTitle } from './rows';
import { scan } from './scan';

export interface ThreadFilter {
  metadata: Record<string, unknown>;
  status: ThreadSummary['status'] | undefined;
}

/** How many threads a search reads for each page of matches. */
const SEARCH_DEPTH = 1000;
const CALLER = 'threadsResource';

/** The threads that match one filter. */
export class ThreadSource implements ListSource<ThreadSummary> {
  /** The threads that this page has changed since the last load. */
  readonly changed = new Set<string>();
  readonly #filter: ThreadFilter;
  readonly #pageSize: number;
  readonly #connect: Connect;
  /** What the states of paused threads have said, by the version of their row. */
  #pending = new Map<string, Interrupt[] | undefined>();
  /** The versions of rows that are listed as paused, though their state has nothing left to do. */
  readonly #finished = new Set<string>();

  constructor(filter: ThreadFilter, pageSize: number, connect: Connect) {
    this.#filter = filter;
    this.#pageSize = pageSize;
    this.#connect = connect;
  }

  keyOf({ id }: ThreadSummary): string {
    return id;
  }

  /** A transport that was written before there was a `status` filter ignores it. */
  matcher(search: string): (row: ThreadSummary) => boolean {
    const matches = titleMatcher(search);
    return ({ title, status }) => status === (this.#filter.status ?? status) && matches(title);
  }

  async load({ size, search, held, signal, progress }: LoadRequest<ThreadSummary>): Promise<Rows<ThreadSummary>> {
    const matches = this.matcher(search);
    const rows = await scan(
      {
        fetch: (offset, limit) => this.#fetch(offset, limit, signal),
        count: Math.max(size, search ? (size / this.#pageSize) * SEARCH_DEPTH : 0) + 1,
        isEnough: (soFar) => {
          if (search) progress(soFar);
          return soFar.filter(matches).length > size;
        },
      },
      held && { rows: held, changed: this.changed },
    );
    const shown = rows.items.filter(matches).slice(0, size);
    const paused = shown.filter(({ status }) => status === 'interrupted');
    if (paused.length) await this.#readPending(paused, signal);
    signal.throwIfAborted();
    this.changed.clear();
    const items = rows.items.map((row) => {
      const interrupts = this.#pending.size ? this.#pending.get(versionOf(row)) : undefined;
      return this.#corrected(interrupts ? { ...row, interrupts } : row);
    });
    return { ...rows, items };
  }

  /** One request, however many rows there are: a thread that changes comes to the top. */
  async isOutdated({ items, isCut }: Rows<ThreadSummary>, signal: AbortSignal): Promise<boolean> {
    const limit = Math.min(items.length + (isCut ? 0 : 1), LARGEST_PAGE) || 1;
    const top = await this.#fetch(0, limit, signal);
    return top.map(versionOf).join() !== items.slice(0, limit).map(versionOf).join();
  }

  rename(threadId: string, title: string): ListEdit<ThreadSummary> {
    return {
      apply: (rows) => rows.map((row) => (row.id === threadId ? withTitle(row, title) : row)),
      send: (signal) =>
        this.#connect(signal).updateThread?.({ threadId, signal, metadata: { title } }) ??
        lacks('updateThread', CALLER),
    };
  }

  delete(threadId: string): ListEdit<ThreadSummary> {
    return {
      apply: (rows) => rows.filter(({ id }) => id !== threadId),
      send: async (signal) => {
        try {
          await (this.#connect(signal).deleteThread?.({ threadId, signal }) ?? lacks('deleteThread', CALLER));
        } catch (problem) {
          if (toStreamError(problem).code !== 'not-found') throw problem;
        }
      },
    };
  }

  async #fetch(offset: number, limit: number, signal: AbortSignal): Promise<ThreadSummary[]> {
    const { metadata, status } = this.#filter;
    const request = { metadata, ...(status && { status }), offset, limit, signal };
    try {
      const found = await (this.#connect(signal).searchThreads?.(request) ?? lacks('searchThreads', CALLER));
      return found.map((info) => this.#corrected(toSummary(info)));
    } catch (problem) {
      return missingRoute('search for threads', 'POST /threads/search')(problem);
    }
  }

  #corrected(row: ThreadSummary): ThreadSummary {
    return this.#finished.size && this.#finished.has(versionOf(row)) ? { ...row, status: 'idle' } : row;
  }

  /**
   * Aegra's rows have no interrupts. The JS server's go on listing one of several that has been answered, and stay
   * paused after a breakpoint behind the last node. Only the state tells, so it is read once for each paused row that
   * lists no interrupt, and in an inbox also for each that lists several.
   */
  async #readPending(rows: ThreadSummary[], signal: AbortSignal): Promise<void> {
    const read = async (row: ThreadSummary): Promise<Interrupt[] | undefined> => {
      const known = this.#pending.get(versionOf(row));
      const listed = row.interrupts?.length;
      if (known || listed === 1 || (listed && !this.#filter.status)) return known;
      const state = await this.#connect(signal).getState?.({ threadId: row.id, signal });
      const interrupts = state && interruptsOf(parseState(state));
      if (interrupts?.length === 0 && state?.next?.length === 0) this.#finished.add(versionOf(row));
      return interrupts;
    };
    // A thread that cannot be read keeps what its row lists.
    const found = await Promise.all(rows.map((row) => read(row).catch(() => undefined)));
    if (!signal.aborted) this.#pending = new Map(rows.map((row, at) => [versionOf(row), found[at]]));
  }
}
