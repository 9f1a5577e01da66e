import type { RunRequest, StreamEvent, StreamTransport } from 'stream-resource';

export const say = (content: string) => ({ messages: [{ role: 'user', content }] });

export const snapshot = (data: object): StreamEvent => ({ event: 'values', data });

/** A chunk of the answer `a1`. */
export const token = (fields: string | object): StreamEvent => ({
  event: 'messages',
  data: [
    { type: 'ai', id: 'a1', ...(typeof fields === 'string' ? { content: fields } : fields) },
    { langgraph_node: 'agent', langgraph_checkpoint_ns: 'agent:1' },
  ],
});

/** A transport with only `stream`, whose events the test sends. */
export class FakeTransport implements StreamTransport {
  readonly requests: RunRequest[] = [];
  private readonly waiting: { event: StreamEvent | null; taken: () => void }[] = [];
  private wake?: () => void;

  async *stream(request: RunRequest): AsyncIterable<StreamEvent> {
    this.requests.push(request);
    for (;;) {
      while (!this.waiting.length) await new Promise<void>((resolve) => (this.wake = resolve));
      const { event, taken } = this.waiting.shift()!;
      try {
        if (!event) return;
        yield JSON.parse(JSON.stringify(event));
      } finally {
        taken();
      }
    }
  }

  /** Resolves once the library has taken the events. `null` ends the stream. */
  async send(...events: (StreamEvent | null)[]): Promise<void> {
    const all = events.map((event) => new Promise<void>((taken) => this.waiting.push({ event, taken })));
    this.wake?.();
    await Promise.all(all);
  }
}
