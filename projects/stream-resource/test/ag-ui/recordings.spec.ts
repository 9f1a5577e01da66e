// Streams of Pydantic AI 2.33, CopilotKit's runtime 1.85, Mastra 1.85 and Strands' adapter 0.2.3, with scripted models.
// Each `: request` comment holds the request that the server was given, and its answer follows.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunAgentInput } from '@ag-ui/core';
import { pendingApprovals } from 'stream-resource';
import { eventually } from '../support/eventually';
import { ask, connect, rows, stream } from './script';

const FOLDER = join(__dirname, '../fixtures/ag-ui');
const browserTools = { page: { description: 'p', execute: () => 'page a' } };

function runsOf(name: string) {
  return readFileSync(join(FOLDER, `${name}.sse`), 'utf8')
    .split(/^: request /m)
    .slice(1)
    .map((body) => ({
      request: JSON.parse(body.slice(0, body.indexOf('\n'))) as RunAgentInput,
      events: body.match(/^data: .*/gm)!.map((line) => JSON.parse(line.slice('data: '.length))),
      response: () => stream(body.slice(body.indexOf('\n'))),
    }));
}

/** Sends the first message of a recording, to a server that gives its answers in turn. */
async function begin(name: string) {
  const runs = runsOf(name);
  const { agent, server } = connect({ browserTools });
  for (const { response } of runs) server.respond(response);
  const idle = () =>
    eventually(() => !agent.isLoading() && !agent.interrupts().some(({ value }) => value!['toolCall']));
  await agent.submit({ messages: runs[0]!.request.messages as never, ...runs[0]!.request.state });
  await idle();
  return { agent, server, runs, idle, approvals: pendingApprovals(agent) };
}

/** The page makes up the ids of results, and the words of one that never came. */
const essenceOf = ({ messages }: RunAgentInput) =>
  messages.map((message) => (message.role === 'tool' ? { of: message.toolCallId, isError: !!message.error } : message));

/** The requests of these show faults that are mended now, so each has a test of its own below. */
const MENDED = /new-message|approval-and-browser|mastra-approve|edit|strands-files/;
const NAMES = readdirSync(FOLDER).map((file) => file.replace('.sse', ''));

it.each(NAMES.filter((name) => !MENDED.test(name)))('repeats the conversation of %s', async (name) => {
  const { agent, server, runs, idle } = await begin(name);
  while (server.requests.length < runs.length) {
    const { messages, resume, threadId } = runs[server.requests.length]!.request;
    if (resume) await agent.resumeAll(Object.fromEntries(resume.map((one) => [one.interruptId, one.payload])));
    else if (threadId !== runs[server.requests.length - 1]!.request.threadId) await agent.regenerate();
    else if (messages.at(-1)!.role === 'user') await agent.submit({ messages: messages.slice(-1) as never });
    else await agent.retry();
    await idle();
  }

  expect(server.requests.map(essenceOf)).toEqual(runs.map(({ request }) => essenceOf(request)));
  expect(server.requests.map(({ resume }) => resume)).toEqual(runs.map(({ request }) => request.resume));
  const { events } = runs.at(-1)!;
  const words = events.flatMap(({ type, delta }) => (type === 'TEXT_MESSAGE_CONTENT' ? delta : [])).join('');
  expect(
    agent
      .messages()
      .flatMap(({ type, text }) => (type === 'ai' ? text : []))
      .join(''),
  ).toContain(words);
  expect(agent.error()?.cause).toEqual(events.find(({ type }) => type === 'RUN_ERROR'));
});

it.each(['pydantic', 'copilotkit', 'mastra', 'strands'])(
  'answers a browser tool beside an approval of %s in the resume',
  async (vendor) => {
    const { agent, server } = await begin(`${vendor}-approval-and-browser-tool`);
    const { id } = agent.toolCalls().find(({ name }) => name === 'page')!;
    expect(server.requests).toHaveLength(1);
    await agent.submit(null, { resume: { approved: true } });
    expect(server.last.resume).toHaveLength(1);
    expect(server.last.messages.filter(({ role }) => role === 'tool')).toMatchObject([
      { toolCallId: id, content: 'page a' },
    ]);
  },
);

it.each([
  ['pydantic-reject', { status: 'resolved', payload: { approved: false } }, 'error'],
  ['copilotkit-reject', { status: 'resolved', payload: { approved: false } }, 'error'],
  ['mastra-new-message-while-waiting', { status: 'resolved', payload: { approved: false } }, 'error'],
  // This tool ignores the answer, so its call shows as the server tells it.
  ['strands-reject', { status: 'cancelled' }, 'done'],
])('ends the question of %s in a run of its own, before a new message', async (name, answer, status) => {
  const { agent, server } = await begin(name);
  expect((await agent.submit(ask('Never mind'))).status).toBe('success');
  const [, cancel, message] = server.requests;
  expect(cancel!.resume).toMatchObject([answer]);
  expect(cancel!.messages.map(({ role }) => role).filter((role) => role !== 'assistant')).toEqual(['user']);
  expect(message!.resume).toBeUndefined();
  expect(message!.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant', 'user']);
  expect(rows(agent).at(-2)).toBe('human: Never mind');
  expect(agent.toolCalls()).toMatchObject([{ name: 'guarded', status }]);
});

it('shows the approval of a call that Mastra holds back, and that call once', async () => {
  const { agent, server, runs, approvals } = await begin('mastra-approve');
  expect(approvals()[0]!.actions).toMatchObject([
    { name: 'guarded', args: { x: 'a' }, allowed: ['approve', 'reject'] },
  ]);
  await approvals()[0]!.decide([{ type: 'approve' }]);
  expect(server.last.resume).toEqual(runs[1]!.request.resume);
  expect(agent.toolCalls()).toMatchObject([{ name: 'guarded', status: 'done' }]);
});

it.each(['pydantic', 'copilotkit', 'mastra'])(
  'shows a call that %s was told not to run as rejected',
  async (vendor) => {
    const { agent, approvals } = await begin(`${vendor}-reject`);
    await approvals()[0]!.decide([{ type: 'reject', message: 'no way' }]);
    const result = { additional_kwargs: { lc_data: { decision: 'reject' } } };
    expect(agent.toolCalls()).toMatchObject([{ name: 'guarded', status: 'error', result }]);
    expect(agent.messages().map(({ type }) => type)).toEqual(['human', 'ai', 'tool', 'ai']);
  },
);

it('shows an edited call with the arguments that ran', async () => {
  const { agent, approvals } = await begin('pydantic-edit');
  await approvals()[0]!.decide([{ type: 'edit', editedAction: { name: 'guarded', args: { x: 'EDITED' } } }]);
  expect(agent.toolCalls()).toMatchObject([{ args: { x: 'EDITED' }, result: { text: 'did EDITED' } }]);
});

it('keeps the attachments that Strands’ snapshots drop', async () => {
  const { agent, server, runs } = await begin('strands-files');
  await agent.submit(ask('bye'));
  expect(server.last.messages[0]).toEqual(runs[0]!.request.messages[0]);
});

it('shows the thinking of a server from before 1.0, and does not send it back', async () => {
  const { agent, server } = await begin('pydantic-thinking-0.1.10');
  expect(agent.messages()[1]).toMatchObject({ reasoning: 'Let me see.', text: 'Thought.' });
  await agent.submit(ask('More'));
  expect(server.sent).toEqual(['user: think', 'assistant: Thought.', 'user: More']);
});
