import type { JsonRequest } from 'stream-resource';
import { contains, notFound } from './matching';
import { overTheWire, type Values } from './stored-thread';

/** An assistant that the server holds before the test begins. */
export interface AssistantSeed {
  /** Default: a new UUID. */
  id?: string;
  graphId: string;
  /** Default: `graphId`. */
  name?: string;
  description?: string;
  metadata?: Record<string, unknown>;
}

/** An item of the test server's store. */
export interface StoreItemSeed {
  namespace: readonly string[];
  key: string;
  value: object;
}

interface StoredItem extends StoreItemSeed {
  created_at: string;
  updated_at: string;
}

/** The test server's assistants and store. */
export class Catalog {
  readonly #assistants: (Values & { name: string })[] = [];
  readonly #items = new Map<string, StoredItem>();

  addAssistant({ id, graphId, name = graphId, description, metadata = {} }: AssistantSeed): void {
    this.#assistants.push(overTheWire({ assistant_id: id, graph_id: graphId, name, description, metadata }));
    this.#assistants.sort((a, b) => a.name.localeCompare(b.name));
  }

  put({ namespace, key, value }: StoreItemSeed): void {
    const now = new Date().toISOString();
    const created_at = this.#items.get(addressOf({ namespace, key }))?.created_at ?? now;
    this.#items.set(addressOf({ namespace, key }), overTheWire({ namespace, key, value, created_at, updated_at: now }));
  }

  itemsIn(prefix: readonly string[]): StoredItem[] {
    return [...this.#items.values()].filter(({ namespace }) => prefix.every((label, at) => label === namespace[at]));
  }

  answer({ method, path, body: given = {} }: JsonRequest): unknown {
    const body = overTheWire(given);
    const page = <Row>(rows: Row[]): Row[] => rows.slice(Number(body['offset'])).slice(0, Number(body['limit']));
    switch (`${method} ${path}`) {
      case 'POST /assistants/search': {
        const wanted = overTheWire({ graph_id: body['graph_id'], metadata: body['metadata'] });
        return page(this.#assistants.filter((assistant) => contains(assistant, wanted)));
      }
      case 'POST /store/items/search':
        return { items: page(this.#search(body)) };
      case 'PUT /store/items':
        this.put(body as unknown as StoreItemSeed);
        return null;
      case 'DELETE /store/items':
        this.#items.delete(addressOf(body as unknown as StoreItemSeed));
        return null;
      default:
        return notFound(`route ${method} ${path}`);
    }
  }

  /** In place of a search by meaning, a query finds the values that hold its text. */
  #search({ namespace_prefix: prefix, filter = {}, query }: Values): object[] {
    const items = this.itemsIn(prefix as string[]).filter(({ value }) => contains(value, filter));
    if (typeof query !== 'string') return items;
    return items
      .filter(({ value }) => JSON.stringify(Object.values(value)).toLowerCase().includes(query.toLowerCase()))
      .map((item) => ({ ...item, score: 1 }));
  }
}

function addressOf({ namespace, key }: Pick<StoreItemSeed, 'namespace' | 'key'>): string {
  return JSON.stringify([namespace, key]);
}
