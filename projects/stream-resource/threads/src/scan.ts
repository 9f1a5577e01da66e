import type { ThreadInfo } from 'stream-resource';
import type { ThreadSummary } from './ref';

/** Aegra gives no more threads than this for one request. */
const LARGEST_REQUEST = 100;
const ATTEMPTS = 3;

export type Search = (offset: number, limit: number) => Promise<ThreadInfo[]>;

/** Rows of an earlier scan, and the threads that are known to have changed since. */
export interface Known {
  rows: readonly ThreadSummary[];
  changed: ReadonlySet<string>;
}

/**
 * The first `count` threads. Servers page by offset while threads move to the top or go, so a page fetched on its own
 * would repeat or skip some. A scan therefore starts at the top, and each further request overlaps the last by one row,
 * which shows whether the list has moved in between.
 */
export async function scan(
  search: Search,
  count: number,
  known?: Known,
  attempts = ATTEMPTS,
): Promise<ThreadSummary[]> {
  let rows: ThreadSummary[] = [];
  for (let offset = 0; ;) {
    const overlap = offset ? 1 : 0;
    // The last attempt puts up with repeats, so it asks for rows to spare.
    const limit = attempts > 1 ? Math.min(count - rows.length + overlap, LARGEST_REQUEST) : LARGEST_REQUEST;
    const page = (await search(offset, limit)).map(toSummary);
    const hasMoved = overlap && !isSame(page[0], rows.at(-1));
    if (hasMoved && attempts > 1) return scan(search, count, undefined, attempts - 1);
    const before = rows.length;
    rows = distinct([...rows, ...page]);
    const tail = known && !overlap && page.length === limit ? unchangedTail(rows, known) : [];
    rows = [...rows, ...tail].slice(0, count);
    // A server that ignores the offset brings nothing new.
    if (page.length < limit || rows.length === count || rows.length === before) return rows;
    offset += limit + tail.length - 1;
  }
}

/** Below a row that has not changed, the earlier scan still holds. That keeps a long list cheap. */
function unchangedTail(head: readonly ThreadSummary[], { rows, changed }: Known): ThreadSummary[] {
  const at = rows.findIndex((row) => isSame(row, head.at(-1)));
  const seen = new Set(head.map(({ id }) => id));
  const tail = at < 0 ? [] : rows.slice(at + 1).filter(({ id }) => !seen.has(id));
  return tail.some(({ id }) => changed.has(id)) ? [] : tail;
}

function isSame(a: ThreadSummary | undefined, b: ThreadSummary | undefined): boolean {
  return a?.id === b?.id && a?.updatedAt === b?.updatedAt;
}

function distinct(rows: readonly ThreadSummary[]): ThreadSummary[] {
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}

function toSummary({ thread_id, status, created_at, updated_at, metadata }: ThreadInfo): ThreadSummary {
  return {
    id: thread_id,
    title: titleIn(metadata ?? {}),
    status: (status ?? 'idle') as ThreadSummary['status'],
    createdAt: created_at ?? '',
    updatedAt: updated_at ?? created_at ?? '',
    metadata: metadata ?? {},
  };
}

export function withTitle(row: ThreadSummary, title: string): ThreadSummary {
  const metadata = { ...row.metadata, title };
  return { ...row, metadata, title: titleIn(metadata) };
}

/** Aegra stores a thread's first message as `thread_name`. */
function titleIn({ title, thread_name }: Record<string, unknown>): string {
  return [title, thread_name].map((text) => (typeof text === 'string' ? text.trim() : '')).find(Boolean) ?? '';
}
