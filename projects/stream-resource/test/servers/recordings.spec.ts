import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

const FOLDER = join(__dirname, '../fixtures/streams');
const NAMES = readdirSync(FOLDER).flatMap((file) => file.match(/^.*(?=\.sse$)/) ?? []);
const read = (file: string) => readFileSync(join(FOLDER, file), 'utf8');

/** A server that holds one recorded run. It sends the first answer's tokens, and the rest on `finish()`. */
function recordedServer(name: string, { before, after, expect: expected }) {
  const frames = read(`${name}.sse`).split(/(?<=\n\r?\n)/);
  const isToken = frames.map((frame) => frame.startsWith('event: messages'));
  const rest = frames.splice(expected.streamed ? isToken.indexOf(false, isToken.indexOf(true)) : 0);
  let state = before;
  let stream: ReadableStreamDefaultController;
  const send = (part: string[]) => stream.enqueue(new TextEncoder().encode(part.join('')));
  return {
    async fetch(url: string) {
      if (url.endsWith('/runs/stream')) {
        const body = new ReadableStream({ start: (controller) => void (stream = controller) });
        send(frames);
        return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
      }
      if (url.includes('/state')) return Response.json({ values: {}, next: [], tasks: [], ...state });
      if (!url.includes('/runs/')) return Response.json([]);
      return Response.json({
        status: state === after ? expected.outcome.replace('interrupted', 'success') : 'running',
      });
    },
    async finish() {
      await eventually(() => !!stream);
      state = after;
      send(rest);
      stream.close();
    },
  };
}

it.each(NAMES)(
  'the recording %s shows while it streams, and ends as the state that its server stored',
  async (name) => {
    const recording = JSON.parse(read(`${name}.json`));
    const { streamed, reasoning, streamedArgs, stableKey, custom, values = {}, ...final } = recording.expect;
    const server = recordedServer(name, recording);
    const events = [];
    const agent = page().open({
      assistantId: 'agent',
      fetch: server.fetch,
      threadId: recording.before && 'recorded',
      onCustomEvent: (event) => events.push(event),
    });
    await eventually(() => agent.messages().length === (recording.before?.values.messages.length ?? 0));

    const outcome = agent.submit(...recording.submit);
    if (streamed) await eventually(() => expect(agent.messages().map(({ text }) => text)).toEqual(streamed));
    const partial = agent.messages().at(-1);
    if (reasoning) await eventually(() => expect(agent.messages().at(-1).reasoning).toBe(reasoning));
    if (streamedArgs) await eventually(() => expect(agent.toolCalls().map(({ args }) => args)).toEqual(streamedArgs));
    await server.finish();

    expect({
      outcome: (await outcome).status,
      messages: agent.messages().map(({ type, text }) => [type, text]),
      interrupts: agent.interrupts().map(({ value }) => value),
    }).toEqual(final);
    expect(agent.value()).toMatchObject(values);
    if (stableKey) expect(agent.messages().at(-1).key).toBe(partial.key);
    if (custom) expect(events).toEqual(custom);
  },
);
