import { StreamResourceError } from 'stream-resource';
import { ListBinding, type ListEdit } from 'stream-resource/internal/client';
import { PAGE } from 'stream-resource/internal/storage';
import type { StoreItem, StoreResourceOptions, StoreResourceRef } from './ref';
import { type StoreQuery, StoreSource } from './store-source';

/**
 * Lists, searches and edits the long-term memories in the server's store. It loads again when a run of this page ends,
 * since the agent may have written some. Call it in an injection context.
 *
 * ```ts
 * readonly memories = storeResource<{ text: string }>({ namespace: [userId, 'memories'] });
 * ```
 */
export function storeResource<Value extends object = Record<string, unknown>>(
  options: StoreResourceOptions,
): StoreResourceRef<Value> {
  if (!options?.namespace) {
    throw new StreamResourceError('usage', "storeResource() needs a namespace, such as [userId, 'memories'].");
  }
  const { namespace, query, filter } = options;
  const binding = new ListBinding<StoreItem, StoreQuery, StoreSource>({
    name: 'storeResource',
    options,
    defaultPageSize: 20,
    query: { namespace, query, filter },
    createSource: (chosen, connect) => new StoreSource(chosen, connect),
    onDestroy: () => changes.unsubscribe(),
  });
  const refresh = (): void => void binding.ifOpen((list) => list.refresh());
  const changes = binding.injector.get(PAGE).changedThreads.subscribe(({ of }) => of === 'run' && refresh());
  const write = (editOf: (source: StoreSource) => ListEdit<StoreItem>): Promise<boolean> =>
    binding.act((list) => list.edit(editOf(list.source), refresh), false);

  const ref = binding.open();
  const store: StoreResourceRef = {
    ...ref,
    items: ref.value,
    put: (key, value, within) => write((source) => source.put(key, value, within)),
    delete: (key, within) => write((source) => source.delete(key, within)),
  };
  return store as unknown as StoreResourceRef<Value>;
}
