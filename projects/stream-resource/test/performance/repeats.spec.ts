import fc from 'fast-check';
import { FetchStreamTransport } from 'stream-resource';

/** The data that the transport yields for these texts, sent as events of one stream. */
async function parsed(event: string, texts: string[]) {
  const body = texts.map((text) => `event: ${event}\ndata: ${text}\n\n`).join('');
  const transport = new FetchStreamTransport({ fetch: async () => new Response(body) });
  const request = { threadId: 'thread', runId: 'run', lastEventId: '-1', signal: new AbortController().signal };
  const data = [];
  for await (const next of transport.joinStream({ ...request, onOpen: () => undefined })) data.push(next.data);
  return data as Record<string, unknown[]>[];
}

async function expectExact(event: string, texts: string[]) {
  const written = (value: unknown) => JSON.stringify(value);
  expect((await parsed(event, texts)).map(written)).toEqual(texts.map((text) => written(JSON.parse(text))));
}

// Few names and values, so that the same text comes again in other places.
const key = fc.constantFrom('messages', 'plan', 'a"b', '0', '', '__proto__');
const { json } = fc.letrec((tie) => ({
  json: fc.oneof({ maxDepth: 2 }, fc.constantFrom(1, null, '', ']}', {}, []), tie('record'), tie('list')),
  list: fc.array(tie('record'), { maxLength: 2 }),
  record: fc.dictionary(key, tie('json'), { maxKeys: 2 }),
}));
const item = fc.oneof(fc.constantFrom({ a: 1 }, { messages: [{ a: 1 }] }, { b: [{ a: 1 }], plan: 1 }), json);
const others = fc.dictionary(key, fc.oneof(json, fc.array(item, { maxLength: 2 })), { maxKeys: 2 });
const step = fc.record({
  dropped: fc.constantFrom(0, 0, 0, 1),
  added: fc.array(item, { maxLength: 2 }),
  first: others,
  rest: others,
});

describe('text that repeats in a stream', () => {
  it('gives the states that JSON.parse gives', () =>
    fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), (steps) => {
        let messages: unknown[] = [];
        const texts = steps.map(({ dropped, added, first, rest }) => {
          messages = [...messages.slice(0, messages.length - dropped), ...added];
          return JSON.stringify({ ...first, messages, ...rest });
        });
        return expectExact('values', texts);
      }),
      { seed: 5, numRuns: 500 },
    ));

  it('gives the tokens that JSON.parse gives', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.array(item, { maxLength: 3 }), { maxLength: 12 }), (tokens) =>
        expectExact(
          'messages',
          tokens.map((token) => JSON.stringify(token)),
        ),
      ),
      { seed: 5, numRuns: 300 },
    ));

  it.each([
    ['the last message also inside an earlier one', '{"messages":[{"messages":[{"a":1}]},{"a":1}]}'],
    ['the last message also in a later list', '{"messages":[{"a":1.0}],"plan":[{"a":1}],"x":1}'],
    [
      'the same list inside an earlier key',
      '{"a":{"messages":[{"a":1},{"b":2}]},"messages":[{"a":1},{"c":3},{"b":2}]}',
    ],
    ['a number as the next key', '{"messages":[{"b":2},{"a":1.0}],"0":[{"a":1}],"x":1}'],
    ['numbers as keys', '{"0":[{"a":1}],"plan":[{"a":1}],"1":2}'],
    ['spaces, as Python writes them', '{"messages": [{"a": 1}], "plan": []}'],
  ])('reads a state with %s', (_, text) => expectExact('values', [text, text, text]));

  it('leaves equal fields apart, so that a copy of one can be edited', async () => {
    const [state] = await parsed('values', ['{"todos":[{"tags":[],"owners":[]},{"tags":[]}]}']);
    const lists = (state['todos'] as object[]).flatMap((todo) => Object.values(todo));
    expect(new Set(lists).size).toBe(3);
  });

  it.each(['messages', 'chat'])('does not parse the list %s again, wherever it stands', async (name) => {
    const list = ['a', 'b', 'c', 'd'].map((id) => ({ id, content: 'Some words, which make up most of the state.' }));
    const states = [2, 3, 4].map((count) => ({
      log: 'x'.repeat(count),
      todos: [{}],
      [name]: list.slice(0, count),
      count,
    }));
    const read = await parsed(
      'values',
      states.map((state) => JSON.stringify(state)),
    );
    expect(read).toEqual(states);
    expect(read[2][name][0]).toBe(read[0][name][0]);
    expect(read[2][name][2]).toBe(read[1][name][2]);
  });

  it('does not parse the messages of the state before again', async () => {
    const [first, second, third] = await parsed('values', [
      '{"messages":[{"id":"a"}],"count":1}',
      '{"messages":[{"id":"a"},{"id":"b"}],"count":2}',
      '{"messages":[{"id":"a"},{"id":"b"},{"id":"c"}]}',
    ]);
    expect(second['messages'][0]).toBe(first['messages'][0]);
    expect(third['messages'][1]).toBe(second['messages'][1]);
    expect(first['messages']).toHaveLength(1);
  });
});
