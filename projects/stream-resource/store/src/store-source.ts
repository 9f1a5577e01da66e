import {
  type JsonRequest,
  StreamResourceError,
  type ɵConnect as Connect,
  ɵisRecord,
  type ɵListEdit as ListEdit,
  type ɵListSource as ListSource,
  type ɵLoadRequest as LoadRequest,
  ɵlacks,
  ɵmissingRoute,
  ɵreadPages,
  type ɵRows as Rows,
} from 'stream-resource';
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

  constructor(query: StoreQuery, connect: Connect) {
    this.#query = query;
    this.#connect = connect;
  }

  keyOf = keyOf;

  async load({ size, signal }: LoadRequest<StoreItem>): Promise<Rows<StoreItem>> {
    const { namespace, filter } = this.#query;
    if (!namespace) return { items: [], isCut: false };
    checkLabels(namespace);
    const query = this.#query.query?.trim() || undefined;
    const fetch = async (offset: number, limit: number): Promise<unknown> => {
      const body = { namespace_prefix: namespace, filter, query, offset, limit };
      const answer = await this.#send({ method: 'POST', path: '/store/items/search', body, signal });
      return ɵisRecord(answer) && answer['items'];
    };
    const rows = await ɵreadPages<StoreItem>({ fetch, parse, keyOf }, size).catch(
      ɵmissingRoute('store', 'POST /store/items/search'),
    );
    // A store without an index ignores the query, and its items would pass for matches.
    if (query && rows.items.length && rows.items.every(({ score }) => score === undefined)) {
      const fix = 'Configure store.index in langgraph.json, or use filter.';
      throw new StreamResourceError('usage', `The server's store has no search by query: it ranked no item. ${fix}`);
    }
    return rows;
  }

  put(key: string, value: Record<string, unknown>, namespace = this.#query.namespace ?? []): ListEdit<StoreItem> {
    const added = { namespace, key, value, createdAt: '', updatedAt: '', score: undefined };
    const isIt = (item: StoreItem): boolean => keyOf(item) === keyOf(added);
    // Only the server can say whether a new item matches a query or a filter.
    const isListed = ɵisRecord(value) && this.#holds(added) && !this.#query.query && !this.#query.filter;
    return {
      apply: (items) => {
        if (!items.some(isIt)) return isListed ? [added, ...items] : items;
        return ɵisRecord(value) ? items.map((item) => (isIt(item) ? { ...item, value } : item)) : items;
      },
      send: async (signal) => {
        checkAddress(added);
        if (!ɵisRecord(value)) throw new StreamResourceError('usage', 'The store holds only objects. Wrap the value.');
        return this.#write('PUT', { namespace, key, value }, signal);
      },
    };
  }

  delete(key: string, namespace = this.#query.namespace ?? []): ListEdit<StoreItem> {
    const address = { namespace, key };
    return {
      apply: (items) => items.filter((item) => keyOf(item) !== keyOf(address)),
      send: async (signal) => {
        checkAddress(address);
        return this.#write('DELETE', address, signal);
      },
    };
  }

  #holds({ namespace }: Address): boolean {
    return !!this.#query.namespace?.every((label, at) => label === namespace[at]);
  }

  #write(method: 'PUT' | 'DELETE', body: JsonRequest['body'], signal: AbortSignal): Promise<unknown> {
    return this.#send({ method, path: '/store/items', body, signal }).catch(
      ɵmissingRoute('store, or no such item for this user', `${method} /store/items`),
    );
  }

  async #send(request: JsonRequest): Promise<unknown> {
    return this.#connect(request.signal).requestJson?.(request) ?? ɵlacks('requestJson', 'storeResource');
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
  if (!Array.isArray(namespace) || typeof key !== 'string' || !ɵisRecord(value)) return undefined;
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
