import { StreamResourceError, toStreamError } from '../../protocol/error';
import { isRecord, type Values } from '../../protocol/json';
import { missingMember } from '../../transport/missing-member';
import type { StreamTransport } from '../../transport/stream-transport';
import type { Rows } from './list-source';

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

/** The first `size` rows, and one more if there is one, read from the top so that none repeats. */
export async function readPages<Item>({ fetch, parse, keyOf }: Pages<Item>, size: number): Promise<Rows<Item>> {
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
