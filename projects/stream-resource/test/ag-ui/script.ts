// An AG-UI server that says what a test tells it to, and holds every request against the protocol's schema.
import type { RunAgentInput } from '@ag-ui/core';
import { RunAgentInputSchema } from '@ag-ui/core/schemas';
import type { BaseMessage, StreamResourceOptions } from 'stream-resource';
import { agUi, type AgUiOptions } from 'stream-resource/ag-ui';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

export type Event = { type: string } & Record<string, unknown>;

export const STARTED = { type: 'RUN_STARTED', threadId: 't', runId: 'r' };
export const FINISHED = { type: 'RUN_FINISHED', threadId: 't', runId: 'r' };

export const ask = (content: string | object[]) => ({ messages: [{ role: 'user', content }] });

export const text = (messageId: string, ...deltas: string[]): Event[] => [
  { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
  ...deltas.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
  { type: 'TEXT_MESSAGE_END', messageId },
];

export const call = (toolCallId: string, toolCallName: string, args: object, parentMessageId?: string): Event[] => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName, parentMessageId },
  { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(args) },
  { type: 'TOOL_CALL_END', toolCallId },
];

export const result = (toolCallId: string, content: string): Event => ({
  type: 'TOOL_CALL_RESULT',
  messageId: `${toolCallId}-result`,
  toolCallId,
  content,
});

export const pause = (...interrupts: object[]): Event => ({ ...FINISHED, outcome: { type: 'interrupt', interrupts } });

export const frames = (events: readonly object[]) =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

export const rows = (agent: { messages(): BaseMessage[] }) =>
  agent.messages().map(({ type, text, delivery }) => `${type}: ${text}${delivery === 'done' ? '' : ` (${delivery})`}`);

/** A response that the test writes piece by piece. */
export class Live {
  readonly body = new ReadableStream<Uint8Array>({ start: (controller) => void (this.controller = controller) });
  declare private controller: ReadableStreamDefaultController<Uint8Array>;

  /** Resolves once the page has read them. As on a server, the stream closes after `RUN_FINISHED`. */
  async send(...events: (Event | Event[])[]) {
    this.controller.enqueue(new TextEncoder().encode(frames(events.flat())));
    await eventually(() => this.controller.desiredSize !== 0);
    if (events.flat().at(-1)?.type === 'RUN_FINISHED' && this.controller.desiredSize) this.close();
    await new Promise((resolve) => setTimeout(resolve));
  }

  close() {
    this.controller.close();
  }
}

const refused: unknown[] = [];
afterEach(() => expect(refused.splice(0)).toEqual([]));

export class Script {
  readonly requests: RunAgentInput[] = [];
  readonly urls: string[] = [];
  private readonly answers: (() => Response | Promise<Response>)[] = [];

  readonly fetch = async (url: string, init: RequestInit) => {
    this.urls.push(url);
    if (!init.body) return new Response();
    const body = JSON.parse(String(init.body));
    refused.push(...(RunAgentInputSchema.safeParse(body).error?.issues ?? []));
    const count = this.requests.push(body);
    return (
      this.answers.shift()?.() ?? stream(frames([STARTED, ...text(`answer-${count}`, `Answer ${count}`), FINISHED]))
    );
  };

  get last() {
    return this.requests.at(-1)!;
  }

  /** The conversation of the last request. */
  get sent() {
    return this.last.messages.map(({ role, content }) => `${role}: ${content ?? ''}`);
  }

  /** The next run sends these between `RUN_STARTED` and, unless they end it themselves, `RUN_FINISHED`. */
  run(...given: (Event | Event[])[]) {
    const events = given.flat();
    const ending = /^RUN_/.test(events.at(-1)?.type ?? '') ? [] : [FINISHED];
    this.respond(() => stream(frames([STARTED, ...events, ...ending])));
  }

  live() {
    const live = new Live();
    this.respond(() => stream(live.body));
    return live;
  }

  respond(answer: () => Response | Promise<Response>) {
    this.answers.push(answer);
  }
}

export const stream = (body: BodyInit) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });

export function connect(
  options: Partial<StreamResourceOptions> = {},
  protocol: AgUiOptions = {},
  server = new Script(),
) {
  const tab = page();
  const connection = { apiUrl: '/agent', fetch: server.fetch, protocol: agUi(protocol) };
  const agent = tab.open({ assistantId: 'support', throttle: false, ...connection, ...options });
  return { agent, server, tab, connection };
}

export class MemoryStorage {
  readonly items = new Map<string, string>();
  isFull = false;
  get = async (key: string) => this.items.get(key);
  del = async (key: string) => void this.items.delete(key);
  keys = async () => [...this.items.keys()];
  set = async (key: string, value: string) => {
    if (this.isFull) throw new DOMException('The quota has been exceeded.', 'QuotaExceededError');
    this.items.set(key, value);
  };
}
