import { uuid } from 'stream-resource/internal';

/** Hands out the keys of one thread's messages, and remembers them by id across branches. */
export class Keys {
  // Rows of two threads must not be taken for each other.
  readonly #prefix = uuid().slice(0, 5);
  readonly #byId = new Map<string, string>();
  #count = 0;

  mint(): string {
    return this.#prefix + (this.#count++).toString(36);
  }

  /** The key that this id had before, or a new one. */
  of(id: string | undefined): string {
    return (id && this.#byId.get(id)) || this.give(id, this.mint());
  }

  /** The first id that each key was given for. */
  get ids(): Map<string, string> {
    return new Map([...this.#byId].reverse().map(([id, key]) => [key, id]));
  }

  give(id: string | undefined, key: string): string {
    if (id) this.#byId.set(id, key);
    return key;
  }
}
