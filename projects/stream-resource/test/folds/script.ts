import { setImmediate as drainPromises } from 'node:timers/promises';
import type { BaseMessage, StreamEvent, StreamResourceOptions, StreamTransport } from 'stream-resource';
import { page } from '../support/page';
import { deepFreeze } from './deep-freeze';

export interface State {
  messages: BaseMessage[];
  plan?: { title: string; steps: object[] };
  count?: number;
}

export const event = (name: string, data: unknown, id?: string): StreamEvent => ({ event: name, data, id });
export const values = (messages: unknown[], rest = {}) => event('values', { messages, ...rest });
export const human = (id: string, content: string) => ({ type: 'human', id, content });
export const ai = (id: string, content: unknown, rest = {}) => ({ type: 'ai', id, content, ...rest });
export const ask = (...ids: string[]) => ({ __interrupt__: ids.map((id) => ({ id, value: `${id}?` })) });

/** A message that a node's own code wrote. The node's task has the id `<node>-task`. */
export const whole = (message: object, node = 'agent', metadata = {}) =>
  event('messages', [message, { langgraph_node: node, langgraph_checkpoint_ns: `${node}:${node}-task`, ...metadata }]);

export const chunk = (message: object, node = 'agent') => whole(message, node, { ls_model_type: 'chat' });
export const token = (id: string, content: unknown, node = 'agent') => chunk(ai(id, content), node);
export const pythonChunk = (id: string, content: string, rest = {}, node = 'agent') =>
  chunk({ type: 'AIMessageChunk', id, content, name: null, tool_call_chunks: [], chunk_position: null, ...rest }, node);

/** A task as a fetched state lists it. */
export const task = (name: string, rest = {}) => ({ id: `${name}-task`, name, interrupts: [], ...rest });

/** A ref on a transport that the test drives by hand. All that the ref shows is frozen after each step. */
export class Script {
  readonly page = page();
  /** The body of each request that started a run. */
  readonly bodies: Parameters<StreamTransport['stream']>[0]['body'][] = [];
  /** What the server answers when asked for the thread's state, and for its running runs. */
  state: object = { values: {} };
  running: object[] = [];
  /** Fails the next request that starts a run. */
  refusal: Error | undefined;
  readonly transport: StreamTransport;
  readonly agent;
  private pending: StreamEvent[] = [];
  private wake = () => {};

  constructor(options: Partial<StreamResourceOptions<State>> = {}) {
    const transport = {
      stream: ({ body, onOpen }) => {
        const { refusal } = this;
        this.refusal = undefined;
        if (refusal) throw refusal;
        onOpen(`run-${this.bodies.push(body)}`);
        return this.read();
      },
      joinStream: () => this.read(),
      getState: async () => JSON.parse(JSON.stringify(this.state)),
      listRuns: async () => this.running as never,
    } satisfies StreamTransport;
    this.transport = transport;
    this.agent = this.page.open<State>({ assistantId: 'agent', transport, throttle: false, ...options });
  }

  /** Each message as `text:delivery`. */
  get rows(): string[] {
    return this.agent.messages().map(({ text, delivery }) => `${text}:${delivery}`);
  }

  get last(): BaseMessage {
    return this.agent.messages().at(-1)!;
  }

  keyOf(text: string): string {
    return this.agent.messages().find((message) => message.text === text)!.key;
  }

  /** Sends a message, lets the server store it after `earlier`, and returns it as stored. */
  async say(content: string, earlier: unknown[] = []) {
    const message = human(`id-${content}`, content);
    void this.agent.submit({ messages: [{ ...message, type: 'human' }] });
    await this.emit(values([...earlier, message]));
    return message;
  }

  async emit(...events: StreamEvent[]): Promise<void> {
    await drainPromises();
    for (const next of events) {
      this.pending.push(JSON.parse(JSON.stringify(next)));
      this.wake();
      await drainPromises();
      deepFreeze([this.agent.value(), this.agent.toolCalls(), this.agent.interrupts()]);
    }
  }

  /** Ends the run, which leaves `state` on the server. */
  end(state: object = this.state, status = 'success'): Promise<void> {
    this.state = state;
    return this.emit(status === 'error' ? event('error', 'boom') : event('end', { status }));
  }

  private async *read(): AsyncGenerator<StreamEvent> {
    const pending: StreamEvent[] = (this.pending = []);
    for (;;) {
      while (pending.length) yield pending.shift()!;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }
}

/** A run that has stored the question `hi`. */
export async function started(options?: Partial<StreamResourceOptions<State>>) {
  const script = new Script(options);
  return { script, agent: script.agent, hi: await script.say('hi') };
}
