import type { RunBody, StreamEvent, StreamResourceOptions, StreamTransport, ThreadState } from 'stream-resource';
import { appendList, stateChannels, sumNumbers } from 'stream-resource/channels';
import { page } from '../support/page';
import { say } from './support';

/** A server whose events and state a test writes by hand, for what the real one does not do on demand. */
export function scripted() {
  const queue: { event: StreamEvent; taken: () => void }[] = [];
  let wake = () => {};
  const server = {
    values: {} as object,
    tasks: [] as object[],
    /** The state without what the finished `tasks` wrote. */
    checkpoint: (): object => ({}),
    fetches: 0,
    bodies: [] as RunBody[],
    /** Resolves once the client has taken the events, and what they set off has settled. */
    async send(...events: StreamEvent[]) {
      await Promise.all(events.map((event) => new Promise<void>((taken) => (queue.push({ event, taken }), wake()))));
      await new Promise((resolve) => setTimeout(resolve));
    },
    transport: {
      async *stream({ body }) {
        server.bodies.push(body);
        for (;;) {
          while (!queue.length) await new Promise<void>((resolve) => (wake = resolve));
          const { event, taken } = queue.shift()!;
          taken();
          yield event;
        }
      },
      async getState({ checkpointId }) {
        server.fetches++;
        const values = checkpointId ? server.checkpoint() : server.values;
        return {
          values,
          next: [],
          tasks: server.tasks,
          checkpoint: { checkpoint_id: 'head' },
        } as unknown as ThreadState;
      },
    } as StreamTransport,
  };
  return server;
}

export const started = (attempt = 1) => ({ event: 'metadata', data: { run_id: 'run', attempt } });
export const ended = { event: 'end', data: { status: 'success' } };
export const update = (node: string, output: unknown, event = 'updates') => ({ event, data: { [node]: output } });
export const cached = (node: string, output: unknown) => ({
  event: 'updates',
  data: { [node]: output, __metadata__: { cached: true } },
});
export const custom = (data: unknown) => ({ event: 'custom', data });
export const ai = (id: string | undefined, content: string) => ({ type: 'ai', id, content });

/** A token of message `id`. With `send`, its task is that one of the step's `Send` tasks. */
export const token = (node: string, step: number, id: string, content: string, send?: number) => ({
  event: 'messages',
  data: [
    ai(id, content),
    {
      langgraph_node: node,
      langgraph_step: step,
      langgraph_checkpoint_ns: `${node}:${step}-${send}`,
      langgraph_path: send === undefined ? ['__pregel_pull', node] : ['__pregel_push', send],
    },
  ],
});

export type State = Record<string, unknown>;

const channels = stateChannels({ log: appendList, total: sumNumbers });

/** A lean ref whose run has just started. */
export async function running(options: Partial<StreamResourceOptions<State>> = {}, input: State = say('Hi')) {
  const server = scripted();
  const { transport } = server;
  const agent = page().open<State>({
    assistantId: 'agent',
    streamMode: 'updates',
    throttle: false,
    channels,
    transport,
    ...options,
  });
  const outcome = agent.submit(input);
  await server.send(started());
  return { server, agent, outcome };
}
