import fc from 'fast-check';
import { ask, connect, FINISHED, STARTED } from '../ag-ui/script';
import { FakeTransport, say, snapshot, token } from '../basics/fake-transport';
import { page } from '../support/page';

function start() {
  const transport = new FakeTransport();
  const agent = page().open({ assistantId: 'agent', transport, throttle: false });
  void agent.submit(say('Hi'));
  return { agent, transport };
}

const CASES = [
  ['<think>\nIs 1 < 2?\n\nYes.\n</think>\n\nIt is.', 'It is.', 'Is 1 < 2?\n\nYes.'],
  ['\n<think>\n\n</think>\n\nUse `</think>`.', 'Use `</think>`.', ''],
  ['<think>Cut off at </', '', 'Cut off at </'],
  ['Write <think>this</think>.', 'Write <think>this</think>.', ''],
  ['<thin', '<thin', ''],
];

describe.each(CASES)('the answer %j', (content, text, reasoning) => {
  it('is parted when stored, and keeps its content for the server', async () => {
    const { agent, transport } = start();
    const messages = [
      { type: 'human', id: 'h', content },
      { type: 'ai', id: 'a', content },
    ];
    await transport.send(snapshot({ messages }));
    expect(agent.messages().find(({ id }) => id === 'h')).toMatchObject({ text: content, reasoning: '' });
    expect(agent.messages().find(({ id }) => id === 'a')).toMatchObject({ content, text, reasoning });
  });

  it('only grows towards that while it streams, in any pieces, as strings or blocks', () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: 12 }), fc.boolean(), async (size, asBlocks) => {
        const { agent, transport } = start();
        for (let at = 0; at < content.length; at += size) {
          const piece = content.slice(at, at + size);
          await transport.send(
            token({ id: 'a', content: asBlocks ? [{ type: 'text', index: 0, text: piece }] : piece }),
          );
          const shown = agent.messages()[1] ?? { text: '', reasoning: '' };
          expect(text.slice(0, shown.text.trimStart().length)).toBe(shown.text.trimStart());
          expect(reasoning.slice(0, shown.reasoning.length)).toBe(shown.reasoning);
        }
        await transport.send(token({ id: 'a', content: '', chunk_position: 'last' }));
        expect(agent.messages()[1]).toMatchObject({ text, reasoning });
      }),
      { seed: 25, numRuns: 10, examples: [[1, false]] },
    ));
});

it('parts the thoughts of an AG-UI answer', async () => {
  const { agent, server } = connect();
  const live = server.live();
  const done = agent.submit(ask('Hi'));
  const words = (delta: string) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', delta });
  await live.send(STARTED, words('<think>Add'), words(' them.</th'));
  expect(agent.messages()[1]).toMatchObject({ text: '', reasoning: 'Add them.' });
  await live.send(words('ink>\n4'), FINISHED);
  await done;
  expect(agent.messages()[1]).toMatchObject({ text: '4', reasoning: 'Add them.' });
});
