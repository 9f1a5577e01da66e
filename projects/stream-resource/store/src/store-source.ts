import { type JsonRequest, StreamResourceError } from 'stream-resource';
import { isRecord } from 'stream-resource/internal';
import {
  type Connect,
  lacks,
  type ListEdit,
  type ListSource,
  type LoadRequest,
  missingRoute,
  PageReader,
  type Rows,
} from 'stream-resource/internal/client';
import type { StoreItem } from './ref';

export interface StoreQuery {
  namespace: readonly string[] | null | undefined;
  query: string | null | undefined;
  filter: Record<string, unknown> | undefined;
}

type Address = Pick<StoreItem, 'namespace' | 'key'>;

/** The items that match one query. Namespaces and keys travel in bodies, so no character of theirs can change a URL. */
export class StoreSource implements ListSource<StoreItem> {
  readonly #query: StoreQuery;
  readonly #connect: Connect;
  readonly #reader = new PageReader<StoreItem>();
  /** What `put()` has added, newest first. The server may list it past the last page, so it stays on top until a reload. */
  #added: StoreItem[] = [];
  /** Aegra puts each namespace under the user's own, and gives no scores. */
  #isAegra = false;

  constructor(query: StoreQuery, connect: Connect) {
    this.#query = query;
    this.#connect = connect;
  }

  keyOf = keyOf;

  async load(request: LoadRequest<StoreItem>): Promise<Rows<StoreItem>> {
    if (!this.#query.namespace) return { items: [], isCut: false };
    checkLabels(this.#query.namespace);
    if (!request.held) this.#added = [];
    const query = this.#query.query?.trim() || undefined;
    const rows = await this.#search(this.#reader, query, request);
    if (query) await this.#checkRanked(rows.items, request);

    const listed = new Map(rows.items.map((item) => [keyOf(item), item]));
    const added = this.#added.flatMap((item) => listed.get(keyOf(item)) ?? (rows.isCut ? item : []));
    for (const item of added) listed.delete(keyOf(item));
    return { ...rows, items: [...added, ...listed.values()] };
  }

  put(key: string, value: Record<string, unknown>, namespace = this.#query.namespace ?? []): ListEdit<StoreItem> {
    const added = { namespace, key, value, createdAt: '', updatedAt: '', score: undefined };
    const isIt = (item: StoreItem): boolean => keyOf(item) === keyOf(added);
    // Only the server can say whether a new item matches a query or a filter.
    const isListed = isRecord(value) && this.#holds(added) && !this.#query.query && !this.#query.filter;
    let isNew = false;
    return {
      apply: (items) => {
        isNew ||= isListed && !items.some(isIt);
        if (!items.some(isIt)) return isListed ? [added, ...items] : items;
        return isRecord(value) ? items.map((item) => (isIt(item) ? { ...item, value } : item)) : items;
      },
      send: async (signal) => {
        checkAddress(added);
        if (!isRecord(value)) throw new StreamResourceError('usage', 'The store holds only objects. Wrap the value.');
        await this.#write('PUT', { namespace, key, value }, signal);
        if (this.#added.some(isIt)) this.#added = this.#added.map((item) => (isIt(item) ? added : item));
        else if (isNew) this.#added.unshift(added);
      },
    };
  }

  delete(key: string, namespace = this.#query.namespace ?? []): ListEdit<StoreItem> {
    const address = { namespace, key };
    const without = (items: StoreItem[]): StoreItem[] => items.filter((item) => keyOf(item) !== keyOf(address));
    return {
      apply: without,
      send: async (signal) => {
        checkAddress(address);
        await this.#write('DELETE', address, signal);
        this.#added = without(this.#added);
      },
    };
  }

  #search(
    reader: PageReader<StoreItem>,
    query: string | undefined,
    request: LoadRequest<StoreItem>,
  ): Promise<Rows<StoreItem>> {
    const { namespace, filter } = this.#query;
    const fetch = async (offset: number, limit: number): Promise<unknown> => {
      // Looking at a list is no use of its items, and must not keep them from expiring.
      const body = { namespace_prefix: namespace, filter, query, offset, limit, refresh_ttl: false };
      const answer = await this.#send({ method: 'POST', path: '/store/items/search', body, signal: request.signal });
      return isRecord(answer) && answer['items'];
    };
    return reader
      .read({ fetch, keyOf, parse: (row) => this.#asAsked(parse(row)) }, request)
      .catch(missingRoute('store', 'POST /store/items/search'));
  }

  /** The item without what the server has put before the namespace that was asked for. */
  #asAsked(item: StoreItem | undefined): StoreItem | undefined {
    const start = item?.namespace.findIndex((_, at) => this.#holds({ ...item, namespace: item.namespace.slice(at) }));
    if (!item || start! <= 0) return item;
    this.#isAegra = true;
    return { ...item, namespace: item.namespace.slice(start) };
  }

  /** A store without an index ignores the query, and its items would pass for matches. */
  async #checkRanked(items: StoreItem[], request: LoadRequest<StoreItem>): Promise<void> {
    if (this.#isAegra || !items.length || items.some(({ score }) => score !== undefined)) return;
    const unranked = await this.#search(new PageReader(), undefined, request);
    if (unranked.items.map(keyOf).join() !== items.map(keyOf).join()) return;
    const fix = 'Configure store.index in langgraph.json, or use filter.';
    throw new StreamResourceError('usage', `The server's store has no search by query: it ranked no item. ${fix}`);
  }

  #holds({ namespace }: Address): boolean {
    return !!this.#query.namespace?.every((label, at) => label === namespace[at]);
  }

  #write(method: 'PUT' | 'DELETE', body: JsonRequest['body'], signal: AbortSignal): Promise<unknown> {
    return this.#send({ method, path: '/store/items', body, signal }).catch(
      missingRoute('store, or no such item for this user', `${method} /store/items`),
    );
  }

  async #send(request: JsonRequest): Promise<unknown> {
    return this.#connect(request.signal).requestJson?.(request) ?? lacks('requestJson', 'storeResource');
  }
}

function keyOf({ namespace, key }: Address): string {
  return JSON.stringify([namespace, key]);
}

function parse({
  namespace,
  key,
  value,
  created_at,
  updated_at,
  score,
}: Record<string, unknown>): StoreItem | undefined {
  if (!Array.isArray(namespace) || typeof key !== 'string' || !isRecord(value)) return undefined;
  return {
    namespace,
    key,
    value,
    createdAt: String(created_at ?? ''),
    updatedAt: String(updated_at ?? created_at ?? ''),
    score: typeof score === 'number' ? score : undefined,
  };
}

function checkLabels(namespace: readonly string[]): void {
  const isLabel = (label: unknown): boolean => typeof label === 'string' && /^[^.]+$/.test(label);
  if (Array.isArray(namespace) && namespace.every(isLabel)) return;
  const fix = 'Give a list of strings, none of them empty or with a period.';
  throw new StreamResourceError('usage', `The store refuses the namespace ${JSON.stringify(namespace)}. ${fix}`);
}

function checkAddress({ namespace, key }: Address): void {
  checkLabels(namespace);
  if (!namespace.length || !key) throw new StreamResourceError('usage', 'An item needs a namespace and a key.');
}
