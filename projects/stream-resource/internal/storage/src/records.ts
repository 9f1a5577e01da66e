// The layout of the browser's storage, which later releases must go on reading: see docs/stored-data.md.
import { isRecord, parseJson } from 'stream-resource/internal';
import type { Store } from './store';

/** The records under one prefix, by the rest of their keys. A read or a write that fails rejects. */
export interface Records {
  get(name: string): Promise<string | undefined>;
  /** Does nothing once the user has signed out. A function is called when the tab knows its identity. */
  set(name: string, value: string | (() => string)): Promise<void>;
  del(name: string): Promise<void>;
  /** In order. */
  keys(): Promise<string[]>;
}

const ROOT = 'stream-resource:';
const DAY_MS = 86_400_000;
const OUTBOX_DAYS = 7;

export function userOwner(userKey: string): string {
  return `@${encodeURIComponent(userKey)}`;
}

export function guestOwner(tabId: string): string {
  return `~${tabId}`;
}

/** @param owner Of a user or a guest, or `''` for what the browser's tabs share. */
export function prefixOf(owner: string, ...path: string[]): string {
  return `${ROOT}${[owner, ...path.map(encodeURIComponent)].join('/')}/`;
}

/** Where the release that kept AG-UI threads in format 1 put them. */
export function format1PrefixOf(userKey: string | null): string {
  return `stream-resource/${userKey === null ? '' : userOwner(userKey)}/`;
}

export function recordsIn(store: Store, prefix: string | Promise<string>, mayWrite: () => boolean): Records {
  const put = async (name: string, value: string | (() => string) | null): Promise<void> => {
    await store.put((await prefix) + name, typeof value === 'function' ? value() : value);
  };
  return {
    get: async (name) => store.get((await prefix) + name),
    set: (name, value) => (mayWrite() ? put(name, value) : Promise.resolve()),
    del: (name) => put(name, null),
    keys: async () => {
      const start = await prefix;
      return (await store.keys(start)).map((key) => key.slice(start.length));
    },
  };
}

export async function deleteAll(store: Store, prefix: string): Promise<void> {
  await Promise.all((await store.keys(prefix)).map((key) => store.put(key, null)));
}

/**
 * Deletes what has expired: all of a guest's after a day without use, and a user's outbox after a week.
 *
 * @param isInUse Whether a tab is open, or with `owner` appended, open with that user signed in.
 * @param signedIn The owner who has just signed in, while they still are. The outbox of any other goes, but for a tab where they still are.
 */
export async function sweep(
  store: Store,
  isInUse: (name: string) => boolean,
  signedIn: () => string | undefined,
): Promise<void> {
  const isOlder = (time: unknown, days: number): boolean => Date.now() - Number(time) > days * DAY_MS;
  const found: { key: string; owner: string; at: unknown; tab: unknown }[] = [];
  for (const key of await store.keys(ROOT)) {
    const [owner = '', area] = key.slice(ROOT.length).split('/');
    if (area === 'threads' || (owner.startsWith('~') && area !== 'used')) continue;
    const text = await store.get(key).catch(() => undefined);
    if (text === undefined) continue;
    const record = parseJson(text);
    const { at, tab } = isRecord(record) ? record : { at: 0, tab: '' };
    if (area !== 'used') found.push({ key, owner, at, tab });
    else if (isOlder(at, 1) && !isInUse(owner.slice(1))) await deleteAll(store, prefixOf(owner));
  }
  // All in one tick. A user who signs in again meanwhile must not find a message's row without its submission.
  const expired = found.filter(
    ({ owner, at, tab }) =>
      !isInUse(`${tab}${owner}`) && (isOlder(at, OUTBOX_DAYS) || (owner && owner !== (signedIn() ?? owner))),
  );
  await Promise.all(expired.map(({ key }) => store.put(key, null)));
}
