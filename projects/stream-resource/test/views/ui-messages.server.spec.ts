import { uiMessages } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl } from '../support/server';
import { ask } from './support';

function open(options = {}) {
  const agent = page().open({ assistantId: 'cards', apiUrl: agentUrl(), ...options });
  const cards = uiMessages(agent);
  const owner = (key) => agent.messages().find((message) => message.key === key)?.text;
  return { agent, shown: () => cards().map(({ id, props, messageKey }) => [id, props, owner(messageKey)]) };
}

const ANSWER = 'Here is a chart.';
const NOTE = ['note', { text: 'Done' }, ANSWER];
const DRAWN = [['chart', { title: 'Sales' }, ANSWER], ['spinner', {}, undefined], NOTE];
const FILLED = { title: 'Sales', points: [1, 2] };

it('shows pushes before they are stored, also on a page that joins the run', async () => {
  const { agent, shown } = open({ config: { configurable: { holdMs: 60_000 } } });
  void agent.submit(ask('Draw'));
  await eventually(() => expect(shown()).toEqual(DRAWN));
  expect(agent.value().ui).toEqual([]);
  const refreshed = open({ threadId: agent.threadId() });
  await eventually(() => expect(refreshed.shown()).toEqual(DRAWN));
  await agent.stop();
});

it('merges and removes, and shows the same after a refresh', async () => {
  const { agent, shown } = open();
  await agent.submit(ask('Draw'));
  expect(shown()).toEqual([['chart', FILLED, ANSWER], NOTE]);
  const refreshed = open({ threadId: agent.threadId() });
  // The server's reducer has dropped the merged card's link.
  await eventually(() => expect(refreshed.shown()).toEqual([['chart', FILLED, undefined], NOTE]));
});

it('keeps what a node pushed before it asked, and doubles nothing when it starts over', async () => {
  const { agent, shown } = open();
  await agent.submit(ask('ask'));
  expect(shown()).toEqual(DRAWN);
  await agent.submit(null, { resume: true });
  expect(shown()).toEqual([['chart', FILLED, ANSWER], NOTE]);
});
