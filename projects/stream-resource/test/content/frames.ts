import { FetchStreamTransport, type StreamResourceRef } from 'stream-resource';
import { page } from '../support/page';
import { agentUrl } from '../support/server';

/** A ref on the real server, and what it showed after each event of its runs. */
export function filmed(
  assistantId: string,
  configurable = {},
  { apiUrl = agentUrl(), fetch, ...options } = {} as never,
) {
  const frames: ReturnType<typeof frameOf>[] = [];
  const transport = new FetchStreamTransport({ apiUrl, fetch });
  const stream = transport.stream.bind(transport);
  transport.stream = async function* (request) {
    for await (const event of stream(request)) {
      yield event;
      frames.push(frameOf(agent, event.event));
    }
  };
  const agent = page().open({ assistantId, transport, throttle: false, config: { configurable }, ...options });
  return { agent, frames };
}

function frameOf(agent: StreamResourceRef, event: string) {
  const messages = agent.messages();
  const texts = messages.map(({ text }) => text);
  return { event, messages, texts, calls: agent.toolCalls(), nodes: agent.nodes(), subgraphs: agent.subgraphs() };
}

/** The values in turn, each once for as long as it lasts. */
export function changes<T>(values: T[]): T[] {
  return values.filter((value, at) => !at || JSON.stringify(value) !== JSON.stringify(values[at - 1]));
}
