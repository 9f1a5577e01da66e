import type { Random, Scenario } from './scenario';
import type { Server, Socket } from './server';

const encoder = new TextEncoder();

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
  /** What happens to the next request that starts a run. */
  loses: 'request' | 'response' | undefined;
  downUntil = 0;
  private readonly connections: Connection[] = [];
  private lastArrival = 0;

  constructor(
    private readonly server: Server,
    private readonly scenario: Scenario,
    private readonly random: Random,
    private readonly trace: (line: string) => void,
  ) {}

  get open(): Connection[] {
    return this.connections.filter(({ isOpen }) => isOpen);
  }

  readonly fetch = (url: string, { method, body, headers, signal }: RequestInit) =>
    new Promise<Response>((resolve, reject) => {
      const { latencyMs, hidesRunId } = this.scenario;
      const fail = () => (this.random(2) ? reject(new TypeError('fetch failed')) : resolve(plain(504)));
      const arrive = () => {
        const loses = url.endsWith('/runs/stream') ? this.loses : undefined;
        if (loses) this.loses = undefined;
        if (Date.now() < this.downUntil || loses === 'request') return fail();
        const position = (headers as Record<string, string>)['last-event-id'];
        const reply = this.server.handle(method!, new URL(url), JSON.parse((body as string) ?? '{}'), position);
        const json = JSON.stringify(reply.json);
        this.trace(`${method} ${url.slice(20)} ${position ?? ''} → ${loses ? 'lost' : reply.status} ${json ?? ''}`);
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
