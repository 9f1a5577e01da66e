// Generated streams go to us and to the SDK's own fold. What we send back must be the message that it made.
import { readUIMessageStream, type UIMessage, type UIMessageChunk } from 'ai';
import fc from 'fast-check';
import { uiMessages } from 'stream-resource';
import { ask, type Event, frames, MemoryStorage, stream } from '../ag-ui/script';
import { propertySettings } from '../property/settings';
import { eventually } from '../support/eventually';
import { connect, DONE } from './script';

const value = fc.constantFrom<unknown>('text', '{"a":1}', 0, null, [1, 'b'], {}, { a: { b: 1 } }, { a: { c: 'é' } });
const choice = fc.record({
  kind: fc.constantFrom(
    ...([
      'text',
      'text',
      'pair',
      'reasoning',
      'tools',
      'tools',
      'source',
      'file',
      'data',
      'metadata',
      'unknown',
    ] as const),
  ),
  deltas: fc.array(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 }),
  flag: fc.boolean(),
  isSigned: fc.boolean(),
  outcome: fc.constantFrom('available', 'available', 'preliminary', 'error', 'invalid'),
  value,
});
type Choice = typeof choice extends fc.Arbitrary<infer Value> ? Value : never;
const steps = fc.array(fc.array(choice, { minLength: 1, maxLength: 6, size: 'max' }), { minLength: 1, maxLength: 3 });

function written(kind: string, id: string, { deltas, isSigned }: Choice): Event[] {
  const signed = isSigned && { providerMetadata: { acme: { signature: deltas[0] } } };
  return [
    { type: `${kind}-start`, id },
    ...deltas.map((delta) => ({ type: `${kind}-delta`, id, delta })),
    { type: `${kind}-end`, id, ...signed },
  ];
}

function toolsOf({ deltas, flag, isSigned, outcome, value }: Choice, at: number): Event[] {
  const input = outcome === 'invalid' ? value : { value };
  const calls = deltas.map((_, index) => ({ toolCallId: `call_${at}_${index}`, ...(isSigned && { dynamic: true }) }));
  const fields = {
    toolName: 'tool',
    ...(isSigned && { providerExecuted: true, providerMetadata: { acme: { item: at } } }),
  };
  const streamed = JSON.stringify(input, null, isSigned ? 1 : 0).match(/.{1,5}/gs)!;
  const inputs = calls.flatMap((call) => [
    ...(flag ? [{ type: 'tool-input-start', ...call, toolName: 'tool' }] : []),
    ...(flag ? streamed.map((inputTextDelta) => ({ type: 'tool-input-delta', ...call, inputTextDelta })) : []),
    outcome === 'invalid'
      ? { type: 'tool-input-error', ...call, ...fields, input, errorText: 'Bad input' }
      : { type: 'tool-input-available', ...call, ...fields, input },
  ]);
  const outputs = calls.flatMap((call) => [
    ...(outcome === 'preliminary' ? [{ type: 'tool-output-available', ...call, output: 1, preliminary: true }] : []),
    /error|invalid/.test(outcome)
      ? { type: 'tool-output-error', ...call, errorText: 'Broken' }
      : { type: 'tool-output-available', ...call, output: value },
  ]);
  return [...inputs, ...outputs];
}

/** Ids start over in each step, as some providers' do. */
function chunksOf(one: Choice, at: number): Event[] {
  const { kind, flag, value } = one;
  if (kind === 'text' || kind === 'reasoning') return written(kind, '0', one);
  if (kind === 'tools') return toolsOf(one, at);
  if (kind === 'pair') return written('text', '0', one).flatMap((chunk) => [chunk, { ...chunk, id: '1' }]);
  if (kind === 'file')
    return [{ type: 'file', mediaType: 'image/png', url: flag ? 'data:image/png;base64,AAAA' : 'https://a.test/a' }];
  if (kind === 'data') return [{ type: 'data-card', data: value, ...(flag && { id: 'card' }) }];
  if (kind === 'metadata') return [{ type: 'message-metadata', messageMetadata: { note: value } }];
  if (kind === 'unknown') return [{ type: 'from-the-future' }];
  return [
    flag
      ? { type: 'source-url', sourceId: 's', url: 'https://a.test/' }
      : { type: 'source-document', sourceId: 'd', mediaType: 'text/plain', title: 'Notes' },
  ];
}

async function foldedBySdk(chunks: Event[]): Promise<UIMessage> {
  const source = new ReadableStream<UIMessageChunk>({
    start(controller) {
      for (const chunk of structuredClone(chunks)) controller.enqueue(JSON.parse(JSON.stringify(chunk)));
      controller.close();
    },
  });
  let last;
  for await (last of readUIMessageStream({ stream: source, terminateOnError: true }));
  return JSON.parse(JSON.stringify(last));
}

const wordsOf = (parts: UIMessage['parts'], type: string) =>
  parts.flatMap((part) => (part.type === type ? part['text'] : [])).join('');

it('agrees with readUIMessageStream() on what a turn shows and sends back', async () => {
  const property = fc.asyncProperty(fc.array(steps, { minLength: 1, maxLength: 2 }), async (turns) => {
    const storage = new MemoryStorage();
    const { agent, server, tab } = connect({}, { storage });
    const expected: UIMessage[] = [];
    for (const [turn, given] of turns.entries()) {
      const chunks = [
        { type: 'start', messageId: `turn-${turn}` },
        ...given.flatMap((choices) => [{ type: 'start-step' }, ...choices.flatMap(chunksOf), { type: 'finish-step' }]),
        { type: 'finish' },
      ];
      expected.push(await foldedBySdk(chunks));
      server.respond(() => stream(frames(chunks) + DONE));
      expect(await agent.submit(ask('Go'))).toMatchObject({ status: 'success' });
    }

    const parts = expected.flatMap((message) => message.parts);
    const answers = agent.messages().filter(({ type }) => type === 'ai');
    const calls = parts.filter((part) => 'toolCallId' in part);
    expect({
      text: answers.map(({ text }) => text).join(''),
      reasoning: answers.map(({ reasoning }) => reasoning.replaceAll('\n\n', '')).join(''),
      calls: agent.toolCalls().map(({ id, status }) => `${id} ${status}`),
      cards: uiMessages(agent)().length,
    }).toEqual({
      text: wordsOf(parts, 'text'),
      reasoning: wordsOf(parts, 'reasoning'),
      calls: calls.map(({ toolCallId, state }) => `${toolCallId} ${state === 'output-error' ? 'error' : 'done'}`),
      cards: parts.filter(({ type }) => type === 'data-card').length,
    });

    const reloaded = connect({ threadId: agent.threadId() }, { storage }, server);
    await eventually(() => !reloaded.agent.isLoading());
    await reloaded.agent.submit(ask('Thanks'));
    // A step that has brought nothing tells a model nothing.
    for (const { parts } of expected) while (parts.at(-1)?.type === 'step-start') parts.pop();
    const sent = server.last.messages.filter(({ role }) => role === 'assistant');
    expect(sent.filter(({ parts }) => parts.length)).toEqual(expected.filter(({ parts }) => parts.length));
    tab.close();
    reloaded.tab.close();
  });
  await fc.assert(property, propertySettings(150));
}, 600_000);
