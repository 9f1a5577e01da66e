import { digitsOf, isRecord, redact } from 'stream-resource/internal';

const HIDDEN = '[hidden]';
/** For a name in snake_case. `max_tokens`, `author` and a bare `key` are no secrets. */
const SECRET_NAME =
  /secret|passw(or)?d|passphrase|credential|cookie|api_?key|(^|_)(o?auth|authorization|bearer|jwt|pwd|dsn|headers)(_|$)|(token|_keys?|(access|refresh)_tokens|connection_string|session_id)$/;
/** Marks the digits of a large integer, so that they lose their quotes once printed. */
const DIGITS = /"\\u0000(-?\d+)"/g;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').replace(/\W+/g, '_');
  return SECRET_NAME.test(words.toLowerCase());
}

/** Turns values into text without credentials. The inspector keeps and shows nothing that has not passed through it. */
export class Printer {
  readonly #secrets = new Set<string>();
  readonly #cutHeaders: (text: string) => string;

  constructor(cutHeaders: (text: string) => string) {
    this.#cutHeaders = cutHeaders;
  }

  /** Notes the strings under secret names, as a server may quote one in an error or under another name. */
  learn(value: unknown, isSecret = false): void {
    // Words with spaces between them would be cut out of ordinary text one by one.
    if (isSecret && typeof value === 'string' && /^(\w+ )?\S+$/.test(value)) this.#secrets.add(value);
    if (!isRecord(value) && !Array.isArray(value)) return;
    for (const [name, item] of Object.entries(value)) this.learn(item, isSecret || isSecretName(name));
  }

  cut(text: string): string {
    return redact(this.#cutHeaders(text), [...this.#secrets])
      .replace(/\bBearer [\w.~+/=-]{8,}/g, 'Bearer …')
      .replace(/:\/\/[^\s/@:]*:[^\s/@]+@/g, '://…@');
  }

  /** Indented JSON. It is shortened last, so that no half of a credential is left at the end. */
  print(value: unknown, maxLength = 100_000): string {
    const text = this.#write(value);
    const excess = text.length - maxLength;
    return excess > 0 ? `${text.slice(0, maxLength)}\n… and ${excess} more characters` : text;
  }

  #write(value: unknown): string {
    const cut = (text: string): string => this.cut(text);
    function replace(this: object, name: string, item: unknown): unknown {
      if (item !== undefined && item !== null && isSecretName(name)) return HIDDEN;
      const digits = digitsOf(this, name);
      if (digits) return `\0${digits}`;
      return typeof item === 'string' ? cut(item) : item;
    }
    try {
      return JSON.stringify(value, replace, 2)?.replace(DIGITS, '$1') ?? '(nothing)';
    } catch {
      // The inspector must not be what fails a run.
      return '(not JSON)';
    }
  }
}
