import { type IncomingMessage, request as httpRequest, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { sleep } from './eventually';
import type { Fault, LoggedRequest, ProxyEvent, Rule } from './proxy-rules';
import { isPython } from './server';

/** A reset discards what the client has not read yet, so it waits for that. */
const DRAIN_MS = 50;
/** They describe one connection or one length, and the proxy changes both. */
const HOP_HEADERS = ['host', 'connection', 'keep-alive', 'content-length', 'transfer-encoding', 'accept-encoding'];

/** One request's way through the proxy. */
export class Exchange {
  private readonly upstream = new AbortController();

  constructor(
    readonly log: LoggedRequest,
    private readonly response: ServerResponse,
    private readonly rule: Rule,
  ) {
    response.on('close', () => {
      log.open = false;
      this.upstream.abort();
    });
  }

  private get over(): boolean {
    return this.upstream.signal.aborted;
  }

  async run(target: string): Promise<void> {
    const { wait, answer, fault, forward, afterBytes, afterEvents } = this.rule;
    await wait?.();
    const failsAtOnce = fault && afterBytes === undefined && afterEvents === undefined;
    if (!answer && !failsAtOnce) return this.relay(await this.forward(target));

    if (forward) (await this.forward(target)).destroy();
    if (!answer) return this.strike(fault ?? 'reset');
    const { status, headers, body = '' } = answer;
    const type = typeof body === 'string' ? 'text/plain' : 'application/json';
    this.writeHead(status, { 'content-type': type, ...headers });
    this.write(typeof body === 'string' ? body : JSON.stringify(body));
    if (!this.over) this.response.end();
  }

  strike(fault: Fault): void {
    this.upstream.abort();
    if (fault === 'stall') return;
    if (fault === 'reset') void sleep(DRAIN_MS).then(() => this.response.socket?.resetAndDestroy());
    else if (this.response.headersSent) this.response.end();
    else this.response.destroy();
  }

  /** The server could not be reached or went away, and the client should see the same. */
  fail(): void {
    if (!this.over) this.strike('reset');
  }

  private forward(target: string): Promise<IncomingMessage> {
    const { method, path, headers, body } = this.log;
    const request = structuredClone({ method, path, headers, body });
    this.rule.rewriteRequest?.(request);
    // Python refuses this mode on a ref's first run, and that request would use up the rule that is meant for the run.
    if (isPython && request.body?.stream_mode) {
      request.body.stream_mode = request.body.stream_mode.filter((mode) => mode !== 'lifecycle');
    }
    return new Promise((resolve, reject) => {
      const options = { method: request.method, headers: without(request.headers, HOP_HEADERS), agent: false };
      const outgoing = httpRequest(target + request.path, options, resolve).on('error', reject);
      this.upstream.signal.addEventListener('abort', () => outgoing.destroy());
      const sent = typeof request.body === 'string' ? request.body : JSON.stringify(request.body);
      // Node does not frame the body of a DELETE by itself.
      if (sent) outgoing.setHeader('content-length', Buffer.byteLength(sent));
      outgoing.end(sent);
    });
  }

  private async relay(incoming: IncomingMessage): Promise<void> {
    const { rewriteJson, hideHeaders = [], afterEvents, fault = 'cut', heartbeatMs } = this.rule;
    if (this.over) return void incoming.destroy();
    const type = incoming.headers['content-type'] ?? '';
    this.writeHead(incoming.statusCode ?? 502, without(incoming.headers, [...HOP_HEADERS, ...hideHeaders]));
    if (afterEvents === 0) return this.strike(fault);

    if (type.includes('text/event-stream')) {
      const parser = createParser({
        onEvent: ({ event = 'message', data, id }) => this.relayEvent({ event, data: parseJson(data), id }),
        onComment: (comment) => this.write(`: ${comment}\n\n`),
      });
      const heartbeats = heartbeatMs && this.beat(heartbeatMs);
      for await (const text of incoming.setEncoding('utf8')) parser.feed(text);
      await heartbeats;
    } else {
      const body = await buffer(incoming);
      const isResult = type.includes('json') && incoming.statusCode! < 300;
      this.write(rewriteJson && isResult ? JSON.stringify(rewriteJson(JSON.parse(`${body}`))) : body);
    }
    if (!this.over) this.response.end();
  }

  private async beat(everyMs: number): Promise<void> {
    while (this.write(': heartbeat\n\n')) await sleep(everyMs);
  }

  private relayEvent(original: ProxyEvent): void {
    const { rewriteEvent = (event: ProxyEvent) => event, afterEvents, fault = 'cut' } = this.rule;
    for (const event of [rewriteEvent(original) ?? []].flat()) {
      if (!this.write(typeof event === 'string' ? event : frame(event)) || typeof event === 'string') continue;
      const count = this.log.events.push(event);
      if (typeof afterEvents === 'function' ? afterEvents(event) : count === afterEvents) this.strike(fault);
    }
  }

  private writeHead(status: number, headers: IncomingMessage['headers']): void {
    this.log.status = status;
    this.response.writeHead(status, headers);
    if (!this.rule.lateHeaders) this.response.flushHeaders();
  }

  /** Says whether all of it was sent. */
  private write(content: string | Buffer): boolean {
    if (this.over) return false;
    const { afterBytes = Infinity, fault = 'cut' } = this.rule;
    const whole = typeof content === 'string' ? Buffer.from(content) : content;
    const part = whole.subarray(0, afterBytes - this.log.bytes);
    this.response.write(part);
    this.log.bytes += part.length;
    if (this.log.bytes >= afterBytes) this.strike(fault);
    return part.length === whole.length;
  }
}

/** The text itself, where it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text || undefined;
  }
}

function frame({ event, data, id }: ProxyEvent): string {
  return `event: ${event}\ndata: ${JSON.stringify(data) ?? ''}\n${id === undefined ? '' : `id: ${id}\n`}\n`;
}

function without(headers: IncomingMessage['headers'], names: string[]): IncomingMessage['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
}
