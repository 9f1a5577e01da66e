import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Exchange, parseJson } from './proxy-exchange';
import { type Fault, type LoggedRequest, type Match, matches, ROUTES, type Rule } from './proxy-rules';
import { agentUrl } from './server';

export * from './proxy-rules';

const running = new Set<AgentProxy>();

afterEach(async () => {
  const proxies = [...running];
  running.clear();
  await Promise.all(proxies.map((proxy) => proxy.down()));
  const [mistake] = proxies.flatMap((proxy) => proxy.mistakes);
  if (mistake) throw mistake;
});

/** A loopback proxy in front of the agent server, which logs requests and fails on demand. It closes after the test. */
export async function startProxy({ target = agentUrl(), prefix = '' } = {}): Promise<AgentProxy> {
  const proxy = new AgentProxy(target, prefix);
  await proxy.up();
  running.add(proxy);
  return proxy;
}

export class AgentProxy {
  /** What a rule's own functions threw. It fails the test, which would otherwise take it for a network fault. */
  readonly mistakes: unknown[] = [];
  private readonly exchanges: Exchange[] = [];
  private readonly rules = new Set<{ match: Match; rule: Rule; left: number }>();
  private readonly server = createServer((request, response) => void this.handle(request, response));
  private port = 0;

  constructor(
    private readonly target: string,
    private readonly prefix: string,
  ) {}

  /** The `apiUrl` to use, with the prefix. */
  get url(): string {
    return `http://127.0.0.1:${this.port}${this.prefix}`;
  }

  /** The log, oldest first. */
  requests(match: Match = ROUTES.any): LoggedRequest[] {
    return this.exchanges.map(({ log }) => log).filter((log) => matches(match, log));
  }

  /** A request takes the oldest rule that matches and is not used up. Returns a function that removes the rule. */
  on(match: Match, rule: Rule): () => void {
    const entry = { match, rule, left: rule.times ?? 1 };
    this.rules.add(entry);
    return () => void this.rules.delete(entry);
  }

  /** Ends the open responses now, as if they were whole. */
  cut(match?: Match): void {
    this.strike('cut', match);
  }

  /** Breaks the open connections now. */
  reset(match?: Match): void {
    this.strike('reset', match);
  }

  /** Sends nothing more on the open connections, and leaves them open. */
  stall(match?: Match): void {
    this.strike('stall', match);
  }

  /** Drops every connection and refuses new ones. */
  async down(): Promise<void> {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  /** Listens again, on the same port. */
  async up(): Promise<void> {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  private strike(fault: Fault, match: Match = ROUTES.any): void {
    const open = this.exchanges.filter(({ log }) => log.open && matches(match, log));
    if (open.length === 0) throw new Error(`There is no open request to ${fault}.`);
    for (const exchange of open) exchange.strike(fault);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', url = '/', headers } = request;
    let exchange: Exchange | undefined;
    try {
      const inside = url.startsWith(`${this.prefix}/`);
      const path = inside ? url.slice(this.prefix.length) : url;
      const log = { method, path, headers, body: parseJson(await text(request)), bytes: 0, events: [], open: true };
      exchange = new Exchange(log, response, inside ? this.takeRule(log) : { answer: { status: 404 } });
      this.exchanges.push(exchange);
      await exchange.run(this.target);
    } catch (error) {
      // Node gives every socket error a code.
      if (!(error as NodeJS.ErrnoException).code) this.mistakes.push(error);
      if (exchange) exchange.fail();
      else response.destroy();
    }
  }

  private takeRule(request: LoggedRequest): Rule {
    const entry = [...this.rules].find(({ match, left }) => left > 0 && matches(match, request));
    if (entry) entry.left--;
    return entry?.rule ?? {};
  }
}
