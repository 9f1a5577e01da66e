import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES } from '../support/proxy';
import { answer, answerOf, deliveries, expectInStep, joins, say, setUp, texts, token } from './harness';

const raw = (event, data) => `event: ${event}\ndata: ${data}\n\n`;
const after = (word, ...extra) => ({ rewriteEvent: (event) => (token(word)(event) ? [event, ...extra] : event) });

describe('maxEventBytes', () => {
  it.each([
    ['one byte each', 'x'.repeat(20_000)],
    ['three bytes each', '€'.repeat(7000)],
  ])('refuses a larger event, of characters of %s, and keeps what came before', async (_, text) => {
    const { proxy, ref } = await setUp({ maxEventBytes: 20_000 });
    proxy.on(ROUTES.startRun, after('w5', { event: 'custom', data: text }));
    const { error } = await ref.submit(say('go'));
    expect(error).toMatchObject({ code: 'limit', retryable: false, message: expect.stringContaining('maxEventBytes') });
    expect([answer(ref).trim(), deliveries(ref), joins(proxy)]).toEqual([answerOf(6), ['done', 'failed'], []]);
    await eventually(() => proxy.requests().every(({ open }) => !open));
  });

  it('takes an event of exactly that size', async () => {
    const { proxy, ref } = await setUp({ maxEventBytes: 20_000 });
    proxy.on(ROUTES.startRun, after('w5', { event: 'custom', data: 'x'.repeat(19_998) }));
    await ref.submit(say('go'));
    expect([ref.customEvent().length, ref.error()]).toEqual([19_998, undefined]);
  });

  it.each([
    ['a line', 'data: ', 'x', 100_000],
    ['a comment', ': ', 'x', 100_000],
    ['an event of short lines', '', 'data: xxxxxxxxx\n', 100_000],
    ['a line, by default,', 'data: ', 'x', undefined],
  ])('stops reading %s that never ends', async (_, start, unit, maxEventBytes) => {
    const limit = maxEventBytes ?? 64 * 2 ** 20;
    const piece = new TextEncoder().encode(unit.repeat(limit / 100 / unit.length));
    const cancel = jest.fn();
    let bytes = 0;
    const endless = () =>
      new ReadableStream({
        start: (controller) => controller.enqueue(new TextEncoder().encode(start)),
        pull: (controller) => ((bytes += piece.length) > 3 * limit ? controller.close() : controller.enqueue(piece)),
        cancel,
      });
    const fetch = async (url) => new Response(url.endsWith('/stream') ? endless() : '{}');
    const ref = page().open({ assistantId: 'agent', fetch, maxEventBytes });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { code: 'limit' } });
    expect(bytes).toBeLessThan(2 * limit);
    expect(cancel).toHaveBeenCalledTimes(1);
  });
});

describe('JSON nested 50,000 deep', () => {
  const nested = (key) => `{"${key}":`.repeat(50_000) + '1' + '}'.repeat(50_000);
  const [deep, list] = [nested('a'), '['.repeat(50_000) + ']'.repeat(50_000)];

  it('is accepted in the state, updates, custom events and tokens', async () => {
    const { proxy, ref, page } = await setUp();
    const call = { index: 0, id: 'c', name: 'tool', args: deep };
    const events = [
      raw('values', `{"messages":[{"type":"ai","id":"m","content":${list},"additional_kwargs":${deep}}],"x":${deep}}`),
      raw('updates', `{"node":${deep}}`),
      raw('custom', list),
      raw('messages', `[{"type":"ai","id":"n","content":[{"type":"x","index":0,"x":${deep}}]},{"x":${deep}}]`),
      raw('messages', `[{"type":"ai","id":"o","content":"","additional_kwargs":${deep}},{}]`),
      raw('messages', JSON.stringify([{ type: 'ai', id: 'p', content: '', tool_call_chunks: [call] }, {}])),
    ];
    proxy.on(ROUTES.startRun, after('w5', ...events.flatMap((event) => [event, event])));
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    expect([Array.isArray(ref.customEvent()), joins(proxy).length, page.errors]).toEqual([true, 0, []]);
    await expectInStep(ref);
  });

  it.each([
    ['objects', nested('error')],
    ['lists', list],
  ])("as %s in an error is still the graph's error", async (_, data) => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, after('w5', raw('error', data)));
    const { error } = await ref.submit(say('go'));
    expect([error?.code, error?.message]).toEqual(['graph', expect.stringContaining('The graph failed')]);
  });
});

describe('an event that cannot be read', () => {
  it.each([
    ['not JSON', () => '{"messages": ['],
    ['a number', () => '7'],
    ['empty', () => ''],
    ['of the wrong shape inside', (name) => (name === 'values' ? '{"messages":7}' : '[7,7]')],
  ])("is made up for by the server's state when all are %s", async (_, spoil) => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.anyStream, {
      times: Infinity,
      rewriteEvent: ({ event, id = '' }) => `id: ${id}\n${raw(event, spoil(event))}`,
    });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    await expectInStep(ref);
    expect([answer(ref), joins(proxy)]).toEqual([answerOf(20), []]);
  });

  it('is a protocol error where the transport cannot fetch the state', async () => {
    async function* stream() {
      yield { event: 'values', data: 'nonsense' };
    }
    const ref = page().open({ assistantId: 'agent', transport: { stream } });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { code: 'protocol' } });
    expect(texts(ref)).toEqual(['go']);
  });
});

describe('what the library does not know', () => {
  /** Adds raw JSON fields to each snapshot, and to the last of its messages. */
  const adding = (fields) => (event) => {
    if (event.event !== 'values') return event;
    return raw('values', JSON.stringify(event.data).replace(/\}\]\}$/, `,${fields}}],${fields}}`));
  };

  it('is ignored as an event, and passed through as a field or a content block', async () => {
    const { proxy, ref } = await setUp();
    const block = { type: 'hologram', depth: 3 };
    const add = adding(`"novel":1,"content":${JSON.stringify([block, { type: 'text', text: 'hi' }])}`);
    const unknown = [raw('novel', 'not JSON'), 'data: 1\r\n\r\nretry: x\nnovel: 1\n\n'];
    proxy.on(ROUTES.startRun, { rewriteEvent: (event) => [...unknown, add(event)] });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    expect(ref.value().novel).toBe(1);
    expect(ref.messages()[1]).toMatchObject({ novel: 1, text: 'hi', content: [block, { text: 'hi' }] });
  });

  it('stays data as __proto__ or constructor', async () => {
    const { proxy, ref } = await setUp();
    const fields = '"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":1}}';
    const chunk = `{"type":"ai","id":"__proto__","content":"x","additional_kwargs":{${fields}},${fields}}`;
    const extra = [raw('updates', `{${fields}}`), raw('messages', `[${chunk},{"langgraph_node":"constructor"}]`)];
    proxy.on(ROUTES.startRun, {
      rewriteEvent: (event) => (token('w5')(event) ? [...extra, ...extra] : adding(fields)(event)),
    });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    for (const holder of [ref.value(), ref.messages()[1]]) {
      expect(Object.getOwnPropertyDescriptor(holder, '__proto__')?.value).toEqual({ polluted: 1 });
      expect([holder.constructor, holder.polluted]).toEqual([{ prototype: { polluted: 1 } }, undefined]);
    }
    expect({}.polluted).toBeUndefined();
  });
});

it('sends what callbacks throw to ErrorHandler, and the run goes on', async () => {
  const fail = (name) => () => {
    throw new Error(name);
  };
  const { ref, page } = await setUp({
    assistantId: 'custom_events',
    config: { configurable: { events: [1, 2] } },
    onThreadId: fail('thread'),
    onCustomEvent: async () => fail('custom')(),
    onFinish: fail('finish'),
  });
  expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
  await expectInStep(ref);
  expect(page.errors.map(({ message }) => message)).toEqual(['thread', 'custom', 'custom', 'finish']);
});
