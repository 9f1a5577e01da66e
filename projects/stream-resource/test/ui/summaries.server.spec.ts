// The real server runs LangChain's summarization middleware, which keeps the last three of six messages.
import { conversationTurns } from 'stream-resource';
import { say } from '../basics/fake-transport';
import { filmed } from '../content/frames';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl, server } from '../support/server';
import { render } from './host';

const options = () => ({ assistantId: 'summarised', apiUrl: agentUrl() });
const turn = (prompt: string) => [prompt, `You said: ${prompt}`];

async function summarised(...prompts: string[]) {
  const agent = page().open(options());
  for (const prompt of prompts) await agent.submit(say(prompt));
  return agent;
}

it("never shows the summary as the user's message, or as an answer", async () => {
  const prompts = ['1', '2', '3', '4', '5'];
  const { agent, frames } = filmed('summarised');
  for (const prompt of prompts) await agent.submit(say(prompt));
  const summaries = frames.flatMap(({ messages }) => messages.filter(({ text }) => text.includes('counting')));
  expect(new Set(summaries.map(({ type }) => type))).toEqual(new Set(['system']));
  expect(conversationTurns(agent)().map(({ question }) => question?.text)).toEqual([undefined, '4', '5']);
  expect((await server.messages(agent.threadId()))[0].type).toBe('human');
});

it('neither edits nor regenerates from a summary, and does both for a message that it kept', async () => {
  const agent = await summarised('1', '2', '3', '4');
  const [summary, question] = agent.messages();
  expect((await agent.edit(summary, 'Mine')).error?.code).toBe('usage');
  expect((await agent.regenerate(summary)).error?.code).toBe('usage');
  expect(await server.runs(agent.threadId())).toHaveLength(4);

  expect((await agent.regenerate()).status).toBe('success');
  expect((await agent.edit(question, 'Three')).status).toBe('success');
  expect(agent.messages().map(({ text }) => text)).toEqual(['1', '2', 'Three'].flatMap(turn));
});

it("names no thread after a middleware's message, and sends that message back as it came", async () => {
  const [summary] = (await summarised('1', '2', '3', '4')).messages();
  const agent = page().open({ ...options(), assistantId: 'echo' });
  await agent.submit({ messages: [summary, { role: 'user', content: 'Go on' }] });
  expect(await server.request(`/threads/${agent.threadId()}`)).toMatchObject({ metadata: { title: 'Go on' } });
  expect((await server.messages(agent.threadId())).map(({ type }) => type)).toEqual(['human', 'human', 'ai']);
});

it('shows a note, which reads the earlier messages from the checkpoints once it is opened', async () => {
  const prompts = ['add', ...Array.from({ length: 14 }, (_, at) => `Q${at}`)];
  const threadId = (await summarised(...prompts)).threadId();
  const { chat, texts } = await render(undefined, { options: { ...options(), threadId } });
  await eventually(async () => expect(await texts('sr-summary-note')).toEqual(['Earlier messages were summarised']));
  expect(await chat.getMessageTexts({ type: 'human' })).toEqual(['Q12', 'Q13']);

  await chat.showEarlier();
  await eventually(async () => expect(await texts('[data-action=earlier]')).toEqual(['Show earlier messages']));
  expect(await chat.getMessageTexts()).not.toContain('add');
  await chat.showEarlier();
  await eventually(async () => expect(await texts('[data-action=earlier]')).toEqual([]));
  expect((await chat.getMessageTexts()).filter(Boolean)).toEqual(prompts.flatMap(turn));
  expect(await (await chat.getToolCalls({ name: 'add' }))[0].getStatus()).toBe('done');
  expect(await texts('sr-summary-note .summary')).toEqual([expect.stringContaining('They have been counting.')]);
  expect(await texts('sr-summary-note [data-action=edit]')).toEqual([]);
}, 120_000);
