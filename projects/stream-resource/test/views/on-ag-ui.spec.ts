import { conversationTurns, sharedState, structuredOutput } from 'stream-resource';
import { connect, FINISHED, MemoryStorage, STARTED, text } from '../ag-ui/script';
import { eventually } from '../support/eventually';
import { ask } from './support';

it('shares state with an AG-UI agent, and holds a conflict', async () => {
  const { agent, server } = connect();
  const doc = sharedState(agent, 'document');
  const live = server.live();
  doc.set('draft');
  const outcome = agent.submit(ask('Go'));
  await live.send(STARTED);
  expect([server.last.state, doc.isDirty()]).toEqual([{ document: 'draft' }, false]);
  doc.set('draft, typed on');
  await live.send({ type: 'STATE_SNAPSHOT', snapshot: { document: 'DRAFT' } }, FINISHED);
  await outcome;
  expect([doc(), doc.conflict(), await doc.keepMine()]).toEqual(['draft, typed on', 'DRAFT', true]);
  await agent.submit(ask('Again'));
  expect(server.last.state).toEqual({ document: 'draft, typed on' });
});

it('reads JSON from its answer, and finds the run of a stored turn', async () => {
  const storage = new MemoryStorage();
  const { agent, server } = connect({}, { storage });
  const output = structuredOutput(agent, () => true);
  server.run(text('answer', '{"title": ', '"Tides"}'));
  const { runId } = await agent.submit(ask('Go'));
  expect(output()).toEqual({ title: 'Tides' });
  const turns = conversationTurns(connect({ threadId: agent.threadId() }, { storage }).agent);
  await eventually(() => expect(turns()).toMatchObject([{ runId }]), 3000);
});
