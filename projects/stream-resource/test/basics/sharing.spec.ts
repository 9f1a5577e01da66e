import { Script } from '../folds/script';
import { eventually } from '../support/eventually';

it('gives a ref with another messagesKey its own conversation on the same thread', async () => {
  const script = new Script({ threadId: 't' });
  const said = (content: string) => [{ type: 'human', id: content, content }];
  script.state = { values: { messages: said('public'), notes: said('private') } };
  const { transport } = script;
  const other = script.page.open({ assistantId: 'agent', threadId: 't', transport, messagesKey: 'notes' });
  await eventually(() => !other.isLoading() && !script.agent.isLoading());
  expect([script.rows, other.messages().map(({ text }) => text)]).toEqual([['public:done'], ['private']]);
});
