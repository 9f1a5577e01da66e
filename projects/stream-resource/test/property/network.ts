import type { Request, Server, Socket } from './server';
import type { Random, World } from './world';

const encoder = new TextEncoder();

/** Whether it starts a run or writes to the state. */
export const isChange = ({ method, url }: Request) =>
  method === 'POST' && /\/(runs\/stream|state|agent)$/.test(url.pathname);

/** A streamed response, whose bytes arrive split anywhere. The last few come late, so a cut can fall inside an event. */
class Connection implements Socket {
  isOpen = true;
  isStalled = false;
  private controller!: ReadableStreamDefaultController<Uint8Array>;
  readonly body = new ReadableStream<Uint8Array>({
    start: (controller) => void (this.controller = controller),
    cancel: () => void (this.isOpen = false),
  });
  private late = new Uint8Array();

  constructor(private readonly random: Random) {}

  write(text: string): void {
    this.flush();
    if (!this.isOpen || this.isStalled) return;
    const bytes = encoder.encode(text);
    const [first, second] = [this.random(bytes.length), this.random(bytes.length)].sort((a, b) => a - b);
    this.controller.enqueue(bytes.subarray(0, first));
    this.controller.enqueue(bytes.subarray(first, second));
    this.late = bytes.subarray(second);
    setTimeout(() => this.flush(), 5);
  }

  end(): void {
    this.flush();
    if (!this.isStalled) this.break('cut');
  }

  break(how: 'cut' | 'reset'): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    if (how === 'cut') this.controller.close();
    else this.controller.error(new TypeError('network error'));
  }

  private flush(): void {
    if (this.isOpen && !this.isStalled && this.late.length) this.controller.enqueue(this.late);
    this.late = new Uint8Array();
  }
}

/** What lies between the page and the server. Requests arrive in order, even those that the page has given up on. */
export class Network {
  /** What happens to the next request that starts a run or writes. */
  loses: 'request' | 'response' | undefined;
  downUntil = 0;
  /** Called as a request leaves the page. */
  onRequest?: (request: Request) => void;
  /** How many have left the page, and have not yet arrived or been lost. */
  underway = 0;
  private readonly connections: Connection[] = [];
  private lastArrival = 0;

  constructor(
    private readonly server: Server,
    private readonly world: World,
    private readonly random: Random,
    private readonly trace: (line: string) => void,
  ) {}

  get open(): Connection[] {
    return this.connections.filter(({ isOpen }) => isOpen);
  }

  readonly fetch = (url: string, { method, body, headers, signal }: RequestInit) =>
    new Promise<Response>((resolve, reject) => {
      const { latencyMs, hidesRunId } = this.world;
      const fail = () => (this.random(2) ? reject(new TypeError('fetch failed')) : resolve(plain(504)));
      const { 'last-event-id': lastEventId, authorization: user } = headers as Record<string, string>;
      const request = {
        method: method!,
        url: new URL(url),
        text: (body as string) ?? '',
        lastEventId,
        user,
        from: this,
      };
      const arrive = () => {
        this.underway--;
        const loses = isChange(request) ? this.loses : undefined;
        if (loses) this.loses = undefined;
        const name = `${user ?? ''} ${method} ${url.slice(20)} ${lastEventId ?? ''}`;
        if (Date.now() < this.downUntil || loses === 'request') {
          this.trace(`${name} never arrives`);
          return fail();
        }
        const reply = this.server.handle(request);
        const json = JSON.stringify(reply.json);
        this.trace(`${name} → ${loses ? 'lost' : reply.status} ${json ?? ''}`);
        if (loses) return fail();
        let response = plain(reply.status, json);
        if (reply.stream && !signal!.aborted) {
          const connection = new Connection(this.random);
          this.connections.push(connection);
          signal!.addEventListener('abort', () => connection.break('reset'));
          reply.stream(connection);
          const location = reply.runId && !hidesRunId ? { 'content-location': `/runs/${reply.runId}` } : undefined;
          response = new Response(connection.body, { headers: { 'content-type': 'text/event-stream', ...location } });
        }
        setTimeout(() => resolve(response), this.random(latencyMs));
      };
      signal!.addEventListener('abort', () => reject(signal!.reason));
      this.underway++;
      this.onRequest?.(request);
      this.lastArrival = Math.max(this.lastArrival, Date.now() + this.random(latencyMs));
      setTimeout(arrive, this.lastArrival - Date.now());
    });

  breakAll(how: 'cut' | 'reset'): void {
    for (const connection of this.open) connection.break(how);
  }

  stallAll(): void {
    for (const connection of this.open) connection.isStalled = true;
  }

  goDown(ms: number): void {
    this.downUntil = Date.now() + ms;
    this.breakAll('reset');
  }
}

function plain(status: number, json?: string): Response {
  return new Response(json ?? null, { status });
}
