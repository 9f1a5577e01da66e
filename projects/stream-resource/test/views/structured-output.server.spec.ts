import { structuredOutput } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl } from '../support/server';
import { ask, valuesUntil } from './support';

const OUTLINE = { title: 'The tides', sections: [{ heading: 'The moon pulls' }, { heading: 'The sea follows' }] };

function open(assistantId: string, pick, options = {}, threadId?: string) {
  const showMessage = ({ node }) => node !== 'planner';
  const config = { configurable: { delayMs: 40 } };
  const agent = page().open({ assistantId, apiUrl: agentUrl(), threadId, showMessage, config });
  return { agent, outline: structuredOutput(agent, pick, options) };
}

function expectGrowth(seen: unknown[]) {
  const lengths = seen.map((value) => JSON.stringify(value).length);
  expect(lengths).toEqual([...lengths].sort((a, b) => a - b));
  expect(seen.filter((value) => value.sections?.length === 1).length).toBeGreaterThan(0);
}

it.each(['text', 'tool'])("streams a hidden node's %s, then gives the stored value", async (prompt) => {
  const args = ['outliner', ({ node }) => node === 'planner', { stateKey: 'outline' }] as const;
  const { agent, outline } = open(...args);
  const [first, ...seen] = await valuesUntil(agent.submit(ask(prompt)), outline);
  expectGrowth(seen);
  const checked = { ...OUTLINE, title: 'The tides, checked' };
  expect([first, outline(), agent.messages().length]).toEqual([undefined, checked, 2]);
  const refreshed = open(...args, agent.threadId());
  await eventually(() => expect(refreshed.outline()).toEqual(checked));
});

it("follows createAgent()'s response format", async () => {
  const pick = ({ toolName }) => toolName === 'Outline';
  const { agent, outline } = open('extractor', pick);
  expectGrowth((await valuesUntil(agent.submit(ask('Go')), outline)).slice(1));
  expect(outline()).toBe(agent.value().structuredResponse ?? agent.value().structured_response);
  const fromCall = open('extractor', pick, { stateKey: 'none' }, agent.threadId());
  await eventually(() => expect([outline(), fromCall.outline()]).toEqual([OUTLINE, OUTLINE]));
});
