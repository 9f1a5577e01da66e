import {
  advise,
  type ExchangeOptions,
  type HeaderValues,
  httpError,
  StreamResourceError,
  writeJson,
} from 'stream-resource/internal';

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  body?: unknown;
  headers?: Record<string, string>;
  signal: AbortSignal;
  idleMs: number;
}

/** One request and its response, read as text in pieces. It fails when the server falls silent. */
export class Exchange {
  /** The app's own header values, which no error message may repeat. */
  secrets: string[] = [];
  readonly #options: ExchangeOptions;
  readonly #request: HttpRequest;
  readonly #abort = new AbortController();
  readonly #decoder = new TextDecoder();
  readonly #onAbort = (): void => this.close();
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #heardAt = 0;
  #giveUp: (() => void) | undefined;
  #silent = false;

  constructor(options: ExchangeOptions, request: HttpRequest) {
    this.#options = options;
    this.#request = request;
  }

  /** Resolves at the headers of a successful response. Call `close()` afterwards, whatever happens. */
  async open(): Promise<Response> {
    const { method, path, body, signal } = this.#request;
    signal.throwIfAborted();
    signal.addEventListener('abort', this.#onAbort);
    this.#heardAt = Date.now();
    this.#watch();
    // Neither a headers function nor a custom fetch is bound to honour the signal.
    const closed = new Promise<never>((_, reject) => (this.#giveUp = () => reject(this.#lost())));
    const headers = await Promise.race([this.#headers(), closed]);
    const init = { method, headers, body: body === undefined ? body : writeJson(body), signal: this.#abort.signal };
    const send = this.#options.fetch ?? fetch;
    let response: Response;
    try {
      response = await Promise.race([send(this.#base + path, init), closed]);
    } catch (cause) {
      throw this.#lost(cause);
    }
    this.#heardAt = Date.now();
    this.#reader = response.body?.getReader();
    if (!response.ok) throw httpError(response, await this.text(10_000).catch(() => ''), this.secrets);
    if (response.headers.get('content-type')?.includes('html')) throw this.wrongServer('an HTML page');
    return response;
  }

  /** The next piece of the body, or `undefined` at its end. */
  async read(): Promise<string | undefined> {
    let bytes: Uint8Array | undefined;
    try {
      bytes = (await this.#reader?.read())?.value;
    } catch (cause) {
      throw this.#lost(cause);
    }
    if (!bytes && this.#abort.signal.aborted) throw this.#lost();
    this.#heardAt = Date.now();
    return bytes && this.#decoder.decode(bytes, { stream: true });
  }

  async text(maxLength = Infinity): Promise<string> {
    let text = '';
    for (let piece; text.length < maxLength && (piece = await this.read()) !== undefined;) text += piece;
    return text;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#request.signal.removeEventListener('abort', this.#onAbort);
    this.#reader?.cancel().catch(() => undefined);
    this.#abort.abort();
    this.#giveUp?.();
  }

  wrongServer(answer: string): StreamResourceError {
    return new StreamResourceError(
      'protocol',
      advise(
        `${this.#address} answered with ${answer}.`,
        ngDevMode && 'Point apiUrl, or the proxy behind it, at the LangGraph server.',
      ),
    );
  }

  get #base(): string {
    return (this.#options.apiUrl ?? '/api').replace(/\/+$/, '');
  }

  /** For messages: without the credentials that a URL can hold. */
  get #address(): string {
    if (this.#options.hidesAddress) return 'apiUrl';
    return this.#base.replace(/\/\/[^/]*@|\?.*/g, (part) => (part[0] === '/' ? '//' : '')) || '/';
  }

  async #headers(): Promise<Record<string, string>> {
    const { headers: given = {} } = this.#options;
    const headers = new Headers();
    try {
      const own = typeof given === 'function' ? await given() : given;
      for (const [name, value] of headerEntries(own)) headers.set(name, value);
    } catch (cause) {
      throw new StreamResourceError('auth', 'The headers option threw or gave an invalid header: see cause.', {
        cause,
      });
    }
    this.secrets = [...headers.values()];
    if (this.#request.body !== undefined) headers.set('content-type', 'application/json');
    return { ...Object.fromEntries(headers), ...this.#request.headers };
  }

  // One timer that looks at the clock costs less than a new timer for every read.
  #watch(): void {
    const left = this.#heardAt + this.#request.idleMs - Date.now();
    this.#silent = left <= 0;
    if (this.#silent) this.close();
    else this.#timer = setTimeout(() => this.#watch(), Math.min(left, 2 ** 30));
  }

  #lost(cause?: unknown): StreamResourceError {
    if (cause instanceof StreamResourceError) return cause;
    const problem = this.#silent ? 'has fallen silent' : 'cannot be reached';
    return new StreamResourceError(
      'network',
      advise(
        `The server at ${this.#address} ${problem}.`,
        ngDevMode &&
          'Check that it is running, that apiUrl is right and that CORS allows this origin, then call retry().',
      ),
      { cause },
    );
  }
}

export function headerEntries(headers: HeaderValues): [string, string][] {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers ?? {});
  return entries.filter((entry): entry is [string, string] => entry[1] != null);
}
