import { parseJson, setOwn, type Values } from 'stream-resource/internal';

interface OpenContainer {
  items: unknown[] | Values;
  /** In an object, the key whose value is being read. */
  key?: string | undefined;
  /** Roughly what a copy of it costs. */
  weight: number;
}

const ESCAPE_LENGTH = 2;
const UNICODE_ESCAPE_LENGTH = 6;
/** Up to this weight, every read is fresh. An object's key weighs 1, and a list's item, which copies fast, less. */
const FREE_WEIGHT = 64;
const ITEM_WEIGHT = 1 / 32;

/**
 * Parses JSON that arrives in pieces, each character once and without recursion. It is lenient, since the server's
 * own parse replaces the result when the step ends.
 */
export class PartialJson {
  readonly #open: OpenContainer[] = [];
  /** The text so far of the string being read. */
  #string: string | undefined;
  /** An escape sequence that is not complete yet. */
  #escape = '';
  /** A number, `true`, `false` or `null` that may go on. */
  #literal = '';
  #value: unknown;
  #isComplete = false;
  #weight = 0;
  #unseen = 0;
  /** It has read a bare word that JSON does not have. */
  isMalformed = false;

  /** Returns how much of the text it has taken, which is less than all once the value is complete. */
  write(text: string): number {
    this.#unseen += text.length;
    let at = 0;
    while (at < text.length && !this.#isComplete) {
      if (this.#string === undefined) this.#readSyntax(text[at++]!);
      else if (this.#escape) this.#readEscape(text[at++]!);
      else at = this.#readString(text, at);
    }
    return at;
  }

  /**
   * The value so far. Finished parts are shared between reads, and open containers are copied. A very wide one is
   * copied only when enough has arrived to pay for it, which keeps the total cost linear, unless `exact` is set.
   */
  read(exact: boolean): unknown {
    if (this.#isComplete || !this.#unseen || (!exact && this.#weight > FREE_WEIGHT + this.#unseen)) return this.#value;
    this.#unseen = 0;
    let value: unknown = this.#string ?? (this.#literal ? parseJson(this.#literal) : undefined);
    for (let depth = this.#open.length; depth--;) {
      const { items, key } = this.#open[depth]!;
      if (Array.isArray(items)) value = value === undefined ? items.slice() : items.concat([value]);
      else {
        // Written before the copy, since adding a key to a copy is slow. The finished value will take its place.
        if (value !== undefined && key !== undefined) setOwn(items, key, value);
        value = { ...items };
      }
    }
    return (this.#value = value);
  }

  #readString(text: string, from: number): number {
    let at = from;
    while (at < text.length && text[at] !== '"' && text[at] !== '\\') at++;
    const string = (this.#string += text.slice(from, at));
    if (at === text.length) return at;
    if (text[at] === '"') {
      this.#string = undefined;
      this.#add(string);
    } else this.#escape = '\\';
    return at + 1;
  }

  #readEscape(character: string): void {
    const escape = (this.#escape += character);
    if (escape.length < (escape[1] === 'u' ? UNICODE_ESCAPE_LENGTH : ESCAPE_LENGTH)) return;
    this.#string! += escape[1] === 'n' ? '\n' : (parseJson(`"${escape}"`) ?? escape);
    this.#escape = '';
  }

  #readSyntax(character: string): void {
    if (!'{}[]",: \n\r\t'.includes(character)) {
      this.#literal += character;
      return;
    }
    if (this.#literal) {
      const value = parseJson(this.#literal);
      this.isMalformed ||= value === undefined;
      this.#add(value ?? null);
    }
    this.#literal = '';
    if (character === '"') this.#string = '';
    else if (character === '{' || character === '[') {
      this.#open.push({ items: character === '{' ? {} : [], weight: 1 });
      this.#weight++;
    } else if (character === '}' || character === ']') {
      const closed = this.#open.pop();
      this.#weight -= closed?.weight ?? 0;
      this.#add(closed?.items);
    }
  }

  #add(value: unknown): void {
    const parent = this.#open.at(-1);
    if (!parent) {
      this.#value = value;
      this.#isComplete = true;
      return;
    }
    let weight = 0;
    if (Array.isArray(parent.items)) {
      parent.items.push(value);
      weight = ITEM_WEIGHT;
    } else if (parent.key === undefined) {
      parent.key = typeof value === 'string' ? value : '';
    } else {
      setOwn(parent.items, parent.key, value);
      parent.key = undefined;
      weight = 1;
    }
    parent.weight += weight;
    this.#weight += weight;
  }
}
