// Requests are compared as text, since JSON.parse() would round what is being checked.
import { provideStreamResource, sharedState, withHttpClient } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { ask, FINISHED, frames, MemoryStorage, STARTED, stream } from '../ag-ui/script';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

interface State {
  order: { id: number; note: string };
  lines: number[];
  selected: number;
}

const STATE =
  '{"order":{"id":9007199254740993,"note":""},"lines":[9007199254740992,9007199254740993],"selected":1234567890123456789}';

describe.each([
  ['fetch', []],
  ['withHttpClient()', [withHttpClient()]],
])('on LangGraph with %s', (_, features) => {
  /** A thread whose state takes each write as text. */
  async function open() {
    const posts: string[] = [];
    let written = '';
    const fetch = async (url: string, { method, body }: RequestInit) => {
      if (url.endsWith('/runs/stream')) return (posts.push(`${body}`), new Response('No.', { status: 400 }));
      if (!url.includes('/state')) return new Response('[]');
      if (method === 'POST') written = `,${/"values":\{(.*)\}\}$/.exec(posts[posts.push(`${body}`) - 1])![1]}`;
      const checkpoint = `"checkpoint":{"checkpoint_id":"c${posts.length}"}`;
      return new Response(`{"values":${STATE.slice(0, -1)}${written}},"next":[],"tasks":[],${checkpoint}}`);
    };
    const app = page([provideStreamResource({ fetch, userKey: null }, ...features)]);
    const agent = app.open<State>({ assistantId: 'shop', threadId: crypto.randomUUID() });
    await eventually(() => !!agent.value().order);
    return { agent, posts };
  }

  it('saves an edit beside an id', async () => {
    const { agent, posts } = await open();
    const order = sharedState(agent, 'order');
    order.update((old) => ({ ...old, note: 'Rush' }));
    expect(await order.save()).toBe(true);
    expect(posts).toEqual([expect.stringContaining('{"order":{"id":9007199254740993,"note":"Rush"}}')]);
    expect(order.isDirty()).toBe(false);
  });

  it('saves an id that has left its object', async () => {
    const { agent, posts } = await open();
    const lines = sharedState(agent, 'lines');
    lines.set([agent.value().selected]);
    expect(await lines.save()).toBe(true);
    expect(posts).toEqual([expect.stringContaining('{"lines":[1234567890123456789]}')]);
  });

  it('sends an id as input', async () => {
    const { agent, posts } = await open();
    await agent.submit({ selected: agent.value().selected, order: agent.value().order });
    expect(posts[0]).toContain('{"selected":1234567890123456789,"order":{"id":9007199254740993,');
  });

  it('fails, and names the key, where two ids round to the number', async () => {
    const { agent, posts } = await open();
    const lines = sharedState(agent, 'lines');
    lines.update((old) => old.slice(1));
    expect(await lines.save()).toBe(false);
    expect(lines.error()?.message).toContain('"lines.0"');
    expect((await agent.updateState({ selected: agent.value().lines[1] })).error?.message).toContain('"selected"');
    expect(posts).toEqual([]);
  });
});

it('on AG-UI sends back a snapshot and its patches, also after an edit and a reload', async () => {
  const delta = `[
    {"op":"add","path":"/lines/0","value":9007199254740995},{"op":"remove","path":"/lines/1"},
    {"op":"add","path":"/lines/-","value":9007199254740997},{"op":"copy","from":"/order/id","path":"/copy"}]`;
  const events = [
    `{"type":"STATE_SNAPSHOT","snapshot":${STATE}}`,
    `{"type":"STATE_DELTA","delta":${delta.replaceAll('\n', '')}}`,
  ];
  const posts: string[] = [];
  const fetch = async (_: string, { body }: RequestInit) => {
    const own = posts.push(`${body}`) === 1 ? events.map((event) => `data: ${event}\n\n`).join('') : '';
    return stream(frames([STARTED]) + own + frames([FINISHED]));
  };
  const options = { assistantId: 'shop', apiUrl: '/agent', fetch, protocol: agUi({ storage: new MemoryStorage() }) };
  const before = page();
  const agent = before.open<State>(options);
  await agent.submit(ask('One') as never);
  const order = sharedState(agent, 'order');
  order.update((old) => ({ ...old, note: 'Rush' }));
  await agent.submit(ask('Two') as never);
  expect(order.error()).toBeUndefined();
  const threadId = agent.threadId();
  before.close();
  await page()
    .open({ ...options, threadId })
    .submit(ask('Three'));

  const state =
    '"state":{"order":{"id":9007199254740993,"note":"Rush"},"lines":[9007199254740995,9007199254740993,9007199254740997],' +
    '"selected":1234567890123456789,"copy":9007199254740993}';
  expect(posts.slice(1)).toEqual([expect.stringContaining(state), expect.stringContaining(state)]);
});
