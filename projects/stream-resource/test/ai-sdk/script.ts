// An AI SDK server that says what a test tells it to, and holds every request against `validateUIMessages()`.
import { safeValidateUIMessages, type UIMessage } from 'ai';
import type { StreamResourceOptions } from 'stream-resource';
import { aiSdk, type AiSdkOptions } from 'stream-resource/ai-sdk';
import { type Event, frames, Live, stream } from '../ag-ui/script';
import { page } from '../support/page';

export const DONE = 'data: [DONE]\n\n';

export const text = (...deltas: string[]): Event[] => [
  { type: 'text-start', id: '0' },
  ...deltas.map((delta) => ({ type: 'text-delta', id: '0', delta })),
  { type: 'text-end', id: '0' },
];

export const step = (...chunks: (Event | Event[])[]): Event[] => [
  { type: 'start-step' },
  ...chunks.flat(),
  { type: 'finish-step' },
];

export const call = (toolCallId: string, toolName: string, input: unknown = {}): Event => ({
  type: 'tool-input-available',
  toolCallId,
  toolName,
  input,
});

export const output = (toolCallId: string, value: unknown): Event => ({
  type: 'tool-output-available',
  toolCallId,
  output: value,
});

const refused: unknown[] = [];
afterEach(() => expect(refused.splice(0)).toEqual([]));

export class Script {
  readonly requests: ({ messages: UIMessage[] } & Record<string, unknown>)[] = [];
  /** The text of each request's body. */
  readonly bodies: string[] = [];
  readonly rejoins: string[] = [];
  rejoin: () => Response = () => new Response(null, { status: 204 });
  private readonly answers: (() => Response)[] = [];

  readonly fetch = async (url: string, init: RequestInit) => {
    if (init.method === 'GET') return this.rejoins.push(url) ? this.rejoin() : Response.error();
    const body = JSON.parse(String(init.body));
    this.bodies.push(String(init.body));
    const count = this.requests.push(body);
    const checked = await safeValidateUIMessages({ messages: body.messages });
    if (!checked.success) refused.push(checked.error.message);
    return this.answers.shift()?.() ?? stream(frames([{ type: 'start' }, ...step(text(`Answer ${count}`))]) + DONE);
  };

  get last() {
    return this.requests.at(-1)!;
  }

  /** The next run sends these between `start` and its end. */
  run(...chunks: (Event | Event[])[]) {
    this.respond(() => stream(frames([{ type: 'start' }, ...chunks.flat(), { type: 'finish' }]) + DONE));
  }

  live() {
    const live = new Live();
    this.respond(() => stream(live.body));
    return live;
  }

  respond(answer: () => Response) {
    this.answers.push(answer);
  }
}

export function connect(
  options: Partial<StreamResourceOptions> = {},
  protocol: AiSdkOptions = {},
  server = new Script(),
) {
  const tab = page();
  const connection = { apiUrl: '/chat', fetch: server.fetch, protocol: aiSdk(protocol) };
  return { agent: tab.open({ assistantId: 'chat', throttle: false, ...connection, ...options }), server, tab };
}
