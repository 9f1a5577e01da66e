import {
  isRecord,
  StreamResourceError,
  type StreamTransport,
  toStreamError,
  type Values,
} from 'stream-resource/internal';
import { missingMember } from '../transport/missing-member';
import type { LoadRequest, Rows } from './list-source';

/** Aegra gives no more rows than this for one request. */
export const LARGEST_PAGE = 100;

/** For `??` after an optional call of a transport. */
export function lacks(member: keyof StreamTransport, caller: string): never {
  throw missingMember(member, `${caller}()`);
}

/** For `catch()`: a 404 from a route that names no id means that the route itself is missing. */
export function missingRoute(feature: string, route: string): (problem: unknown) => never {
  return (problem) => {
    const cause = toStreamError(problem);
    const { status = 0, code } = cause;
    if (![404, 405, 501].includes(status)) throw cause;
    const message = `The server has no ${feature}: it answered ${status} to ${route}. Check apiUrl, and that a proxy lets that route through.`;
    throw new StreamResourceError(code, message, { status, cause });
  };
}

export interface Pages<Item> {
  fetch(offset: number, limit: number): Promise<unknown>;
  /** `undefined` for a row of the wrong shape, which is skipped. */
  parse(row: Values): Item | undefined;
  keyOf(item: Item): string;
}

/** Reads the rows of one list, for which a longer load that follows a finished one costs only the new rows. */
export class PageReader<Item> {
  #last: Rows<Item> | undefined;

  async read(pages: Pages<Item>, { size, held }: LoadRequest<Item>): Promise<Rows<Item>> {
    const last = this.#last;
    // A load that is cut short may have been meant to bring a change, so the next one starts at the top.
    this.#last = undefined;
    const isNextPage = held && last?.isCut && size >= last.items.length;
    return (this.#last = await (isNextPage ? readMorePages(pages, size, last.items) : readFromTop(pages, size)));
  }
}

/** The first `size` rows, and one more if there is one, read from the top so that none repeats. */
async function readFromTop<Item>({ fetch, parse, keyOf }: Pages<Item>, size: number): Promise<Rows<Item>> {
  const items = new Map<string, Item>();
  for (let offset = 0, limit = Math.min(size + 1, LARGEST_PAGE); ; offset += limit, limit = LARGEST_PAGE) {
    const page = await fetch(offset, limit);
    if (!Array.isArray(page)) {
      throw new StreamResourceError('protocol', 'The server did not answer with a list. Check apiUrl.');
    }
    const before = items.size;
    for (const item of page.filter(isRecord).map(parse)) if (item) items.set(keyOf(item), item);
    // A server that ignores the offset brings nothing new.
    const isLast = page.length < limit || (offset > 0 && items.size === before);
    if (isLast || items.size > size) return { items: [...items.values()].slice(0, size + 1), isCut: items.size > size };
  }
}

/** As `readFromTop()`, but reads only what follows `known`, unless rows have moved since those were read. */
async function readMorePages<Item>(pages: Pages<Item>, size: number, known: Item[]): Promise<Rows<Item>> {
  const { fetch, keyOf } = pages;
  const skipped = known.length - 1;
  const rest = await readFromTop(
    { ...pages, fetch: (offset, limit) => fetch(skipped + offset, limit) },
    size - skipped,
  );
  const items = [...known.slice(0, skipped), ...rest.items];
  const keys = new Set(items.map(keyOf));
  const fits = rest.items[0] && keyOf(rest.items[0]) === keyOf(known[skipped]!) && keys.size === items.length;
  return fits ? { items, isCut: rest.isCut } : readFromTop(pages, size);
}
