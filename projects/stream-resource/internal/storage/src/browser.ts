import { parseJson } from 'stream-resource/internal';

/** The parts of `window` that the page's storage uses. `null` in a server render and in tests of an app. */
export type Browser = (Window & typeof globalThis) | null;

type Area = 'sessionStorage' | 'localStorage';

/** Web Storage, for the little that must be read or written synchronously. A blocked origin throws at any access. */
export function readNote<Value>(browser: Browser, area: Area, name: string): Value | undefined {
  try {
    return (parseJson(browser![area].getItem(`stream-resource:${name}`) ?? '') ?? undefined) as Value | undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` deletes the note. Returns whether that worked. */
export function writeNote(browser: Browser, area: Area, name: string, value: unknown): boolean {
  try {
    if (value === undefined) browser![area].removeItem(`stream-resource:${name}`);
    else browser![area].setItem(`stream-resource:${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function listen(
  target: EventTarget | null,
  type: string,
  listener: (event: Event) => unknown,
  until: AbortSignal,
): void {
  target?.addEventListener(type, listener);
  until.addEventListener('abort', () => target?.removeEventListener(type, listener));
}
