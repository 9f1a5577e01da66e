import { say } from '../basics/fake-transport';
import { changes, filmed } from './frames';

async function run(graph: string, knobs = {}) {
  const { agent, frames } = filmed(graph, knobs);
  expect(await agent.submit(say('go'))).toMatchObject({ status: 'success' });
  return { agent, frames, shown: changes(frames.map(({ texts }) => texts.slice(1))) };
}

const isDone = (node) => (frame) => frame.nodes.some(({ name, status }) => name === node && status === 'done');

it('makes one message of chunks that each have a new id, and keeps two such calls apart', async () => {
  const call = (name) => ['1', '2', '3'].map((n) => ({ id: crypto.randomUUID(), content: name + n }));
  const { agent, frames, shown } = await run('chunks', { calls: [call('a'), call('b')] });
  expect(shown).toEqual([[], ['a1'], ['a1a2'], ['a1a2a3'], ...['b1', 'b1b2', 'b1b2b3'].map((b) => ['a1a2a3', b])]);
  const keys = new Set(frames.flatMap(({ messages }) => messages.map(({ key }) => key)));
  expect([...keys]).toEqual(agent.messages().map(({ key }) => key));
});

it('never shows the half call of a model that failed as pending, and drops it when its node returns', async () => {
  const { frames } = await run('tries_again');
  expect(changes(frames.map(({ calls }) => calls.map(({ status }) => status)))).toEqual([[], ['streaming'], []]);
  expect(frames.find(isDone('agent'))).toMatchObject({ texts: ['go', 'Nothing to pay.'], calls: [] });
});

it.each([
  ['built', 'A built note.'],
  ['streamed', 'A streamed note.'],
])('drops a %s message as soon as its node writes it to another key', async (node, text) => {
  const { frames } = await run('notes');
  const at = frames.findIndex(isDone(node));
  expect(frames[at - 1].texts).toContain(text);
  expect(frames.slice(at).flatMap(({ texts }) => texts)).not.toContain(text);
  expect(frames.at(-1).texts).toEqual(['go', 'In public.']);
});

it("drops a subgraph's internal model call with its own step", async () => {
  const { frames, shown } = await run('inner_router');
  expect(shown).toEqual([[], ['Internal.'], [], ['In'], ['In public.']]);
  const inside = frames.map(({ subgraphs }) => subgraphs[0]?.messages.map(({ text }) => text) ?? []);
  expect(changes(inside)).toEqual(shown);
});

it('replaces a whole message that is pushed again, and takes its node for no subgraph', async () => {
  const { frames, shown } = await run('pushes_twice', { pushes: ['Once.', 'Once.', 'Changed.'] });
  expect(shown).toEqual([[], ['Once.'], ['Changed.']]);
  expect(frames.flatMap(({ subgraphs }) => subgraphs)).toEqual([]);
});

it('lists a cached node as done', async () => {
  await run('cached');
  const { agent, shown } = await run('cached');
  expect(shown).not.toContainEqual(['Looked']);
  expect(agent.nodes()).toMatchObject(['lookup', 'answer'].map((name) => ({ name, status: 'done' })));
});
