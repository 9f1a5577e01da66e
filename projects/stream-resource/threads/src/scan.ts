import { LARGEST_PAGE, type Rows } from 'stream-resource/internal/client';
import type { ThreadSummary } from './ref';
import { versionOf } from './rows';

const ATTEMPTS = 3;

export interface Scan {
  fetch(offset: number, limit: number): Promise<ThreadSummary[]>;
  /** The most rows to read. */
  count: number;
  /** Gets the rows so far, and says whether they will do. */
  isEnough(rows: ThreadSummary[]): boolean;
}

/** Rows of an earlier scan, and the threads that are known to have changed since. */
export interface Known {
  rows: readonly ThreadSummary[];
  changed: ReadonlySet<string>;
}

/**
 * The first threads. Servers page by offset while threads move to the top or go, so a page fetched on its own would
 * repeat or skip some. A scan therefore starts at the top, and each further request overlaps the last by one row,
 * which shows whether the list has moved in between.
 */
export async function scan(plan: Scan, known?: Known, attempts = ATTEMPTS): Promise<Rows<ThreadSummary>> {
  const { count } = plan;
  const mayStartOver = attempts > 1;
  let items: ThreadSummary[] = [];
  for (let offset = 0; ;) {
    const overlap = Math.sign(offset);
    // The last attempt puts up with repeats, so it asks for rows to spare.
    const limit = mayStartOver ? Math.min(count - items.length + overlap, LARGEST_PAGE) : LARGEST_PAGE;
    const page = await plan.fetch(offset, limit);
    const hasMoved = overlap && versionOf(page[0]) !== versionOf(items.at(-1));
    if (hasMoved && mayStartOver) return scan(plan, undefined, attempts - 1);
    const before = items.length;
    items = distinct([...items, ...page]);
    const tail = known && !overlap && page.length === limit ? unchangedTail(items, known) : [];
    items = [...items, ...tail].slice(0, count);
    // A server that ignores the offset brings nothing new.
    if (page.length < limit || items.length === before) return { items, isCut: items.length === count };
    if (items.length === count || plan.isEnough(items)) return { items, isCut: true };
    offset += limit + tail.length - 1;
  }
}

/** Below a row that has not changed, the earlier scan still holds. That keeps a long list cheap. */
function unchangedTail(head: readonly ThreadSummary[], { rows, changed }: Known): ThreadSummary[] {
  const last = versionOf(head.at(-1));
  const at = rows.findIndex((row) => versionOf(row) === last);
  const seen = new Set(head.map(({ id }) => id));
  const tail = at < 0 ? [] : rows.slice(at + 1).filter(({ id }) => !seen.has(id));
  return tail.some(({ id }) => changed.has(id)) ? [] : tail;
}

function distinct(rows: readonly ThreadSummary[]): ThreadSummary[] {
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}
