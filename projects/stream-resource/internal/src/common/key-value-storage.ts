/** Keeps strings by key. The module `idb-keyval` is one. */
export interface KeyValueStorage {
  get(key: string): Promise<unknown>;
  set(key: string, value: string): Promise<unknown>;
  del(key: string): Promise<unknown>;
  /** May list other keys too, which are left alone. */
  keys(): Promise<readonly unknown[]>;
}
