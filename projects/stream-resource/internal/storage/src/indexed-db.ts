import { createStore, del, get, keys, set } from 'idb-keyval';
import type { KeyValueStorage } from 'stream-resource/internal';

/** The library's own database. `undefined` where the page has no IndexedDB, or may not use it. */
export async function openIndexedDb(): Promise<KeyValueStorage | undefined> {
  try {
    const store = createStore('stream-resource', 'records');
    await get('', store);
    return {
      get: (key) => get(key, store),
      set: (key, value) => set(key, value, store),
      del: (key) => del(key, store),
      keys: () => keys(store),
    };
  } catch {
    return undefined;
  }
}
