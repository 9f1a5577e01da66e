import { signal } from '@angular/core';
import type { ApprovalDecision, ApprovalRequest, ApprovalResponse } from 'stream-resource';
import { questions, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { itOnJs, server } from '../support/server';

describe('an answer', () => {
  it('may be falsy', async () => {
    const answers = [false, 0, '', null];
    const said = answers.map(async (resume) => {
      const chat = tab('interrupt');
      expect((await chat.agent.submit(user('go'))).status).toBe('interrupted');
      const asked = chat.agent.interrupts();
      const agent = await chat.refresh();
      expect(agent.interrupts()).toEqual(asked);
      const resumed = agent.submit(null, { resume });
      expect(agent.interrupt()).toBeNull();
      expect((await resumed).status).toBe('success');
      return texts(agent)[1];
    });
    expect(await Promise.all(said)).toEqual(answers.map((answer) => `Proceed? ${JSON.stringify(answer)}`));
  });

  it('to an unknown interrupt is refused, and one that fails to arrive can be retried', async () => {
    const proxy = await startProxy();
    const agent = await tab('interrupt', { apiUrl: proxy.url }).refresh(await server.seed('interrupt', 'go'));
    for (const attempt of [
      () => agent.submit(null, { resume: 1, interruptId: 'x' }),
      () => agent.resumeAll({ x: 1 }),
    ]) {
      expect((await attempt()).error).toMatchObject({ code: 'usage', message: expect.stringContaining('the id "x"') });
      expect(questions(agent)).toEqual(['Proceed?']);
    }
    expect(proxy.requests(ROUTES.startRun)).toEqual([]);

    proxy.on(ROUTES.startRun, { answer: { status: 403 } });
    expect((await agent.submit(null, { resume: 1 })).status).toBe('error');
    expect(questions(agent)).toEqual(['Proceed?']);
    await agent.retry();
    expect(texts(agent)).toEqual(['go', 'Proceed? 1']);
  });

  // A Python server keeps the two as one: see servers/alike.
  itOnJs('keeps the config and context of the run that it continues', async () => {
    const settings = { config: { configurable: { user: 'ada' } }, context: { team: 'blue' } };
    const runs = [false, true].map(async (refreshes) => {
      const proxy = await startProxy();
      const chat = tab('config_report', { apiUrl: proxy.url, config: { configurable: { tone: 'dry' } } });
      await chat.agent.submit(user('go'), settings);
      if (refreshes) await chat.refresh();
      await chat.agent.submit(null, { resume: true });
      const expected = { configurable: { user: 'ada', tone: 'dry' }, context: { team: 'blue' } };
      expect(chat.agent.value()).toMatchObject({ before: expected, after: expected });
      // This server remembers `configurable` by itself, and others do not.
      expect(proxy.requests(ROUTES.startRun)[1].body).toMatchObject(settings);
    });
    await Promise.all(runs);
  });
});

describe('a static breakpoint', () => {
  it('pauses without an interrupt, and continues with no input', async () => {
    const chat = tab('steps');
    const { status } = await chat.agent.submit(user('go'), { interruptAfter: ['first'] });
    expect(status).toBe('interrupted');
    for (const agent of [chat.agent, await chat.refresh()]) {
      expect([agent.interrupts(), agent.nextNodes(), agent.value().log]).toEqual([[], ['second'], ['first']]);
    }
    expect((await chat.agent.submit(null, { interruptBefore: ['third'] })).status).toBe('interrupted');
    expect(chat.agent.nextNodes()).toEqual(['third']);
    await chat.agent.submit(null, { command: { update: { note: 'set' } } });
    expect([texts(chat.agent), chat.agent.nextNodes()]).toEqual([['go', 'Note: set'], []]);
  });
});

describe('a command', () => {
  it('updates the state and goes to a node', async () => {
    const chat = tab('steps');
    await chat.agent.submit(user('go'));
    await (await chat.refresh()).submit(null, { command: { update: { note: 'again' }, goto: 'third' } });
    expect(texts(chat.agent)).toEqual(['go', 'Note: none', 'Note: again']);
    expect(chat.agent.value().log).toEqual(['first', 'second', 'third', 'third']);
  });

  it('adds a message along with an answer', async () => {
    const chat = tab('interrupt');
    const agent = await chat.refresh(await server.seed('interrupt', 'go'));
    const resumed = agent.submit(null, { resume: true, command: { update: user('yes') } });
    expect(texts(agent)).toEqual(['go', 'yes']);
    await resumed;
    expect(texts(agent)).toEqual(['go', 'yes', 'Proceed? true']);
    expect(texts(await chat.refresh())).toEqual(['go', 'yes', 'Proceed? true']);
  });
});

describe("createAgent's human-in-the-loop middleware", () => {
  const editedAction = { name: 'send_email', args: { to: 'c@example.com' } };

  itOnJs.each<[ApprovalDecision[], object[]]>([
    [
      [{ type: 'approve' }, { type: 'edit', editedAction }],
      [
        { status: 'done', args: { to: 'a@example.com' }, result: { text: 'Sent to a@example.com' } },
        { status: 'done', args: { to: 'c@example.com' }, result: { text: 'Sent to c@example.com' } },
      ],
    ],
    [[{ type: 'reject', message: 'Not now' }], [{ status: 'error', result: { text: 'Not now' } }]],
  ])('takes the decisions %j', async (decisions, calls) => {
    const chat = tab('approval');
    await chat.agent.submit(user(decisions.length > 1 ? 'both' : 'one'));
    for (const agent of [chat.agent, await chat.refresh()]) {
      const request: ApprovalRequest = agent.interrupt().value;
      expect(request.actionRequests).toMatchObject(agent.toolCalls().map(({ name, args }) => ({ name, args })));
      expect(request.reviewConfigs[0]).toEqual({
        actionName: 'send_email',
        allowedDecisions: ['approve', 'edit', 'reject'],
      });
      expect(agent.toolCalls().map(({ status }) => status)).toEqual(decisions.map(() => 'interrupted'));
    }
    await chat.agent.submit(null, { resume: { decisions } satisfies ApprovalResponse });
    for (const agent of [chat.agent, await chat.refresh()]) {
      expect(agent.toolCalls()).toMatchObject(calls);
      expect(agent.interrupts()).toEqual([]);
    }
  });
});

it.each([false, true])(
  "an answer takes the ref's present settings, under what submit() gave (reloaded: %s)",
  async (reloads) => {
    const proxy = await startProxy();
    const context = signal<object>({ page: 'orders', row: 1, plan: 'free' });
    const options = { assistantId: 'interrupt', apiUrl: proxy.url, context };
    let agent = page().open(options);
    await agent.submit(user('go'), { context: { plan: 'pro' } });
    if (reloads) agent = page().open({ ...options, threadId: agent.threadId() });
    await eventually(() => !!agent.interrupt());
    context.set({ page: 'form', plan: 'free' });
    await agent.submit(null, { resume: true });
    expect(proxy.requests(ROUTES.startRun)[1].body.context).toEqual({ page: 'form', plan: 'pro' });
  },
);

it("a browser tool's result takes the context that the tool has made, and a queued message keeps its own", async () => {
  const proxy = await startProxy();
  const context = signal({ page: 'orders' });
  const browserTools = { get_location: () => context.set({ page: 'form' }) };
  const agent = page().open({ assistantId: 'browser_tools', apiUrl: proxy.url, context, browserTools });
  await Promise.all([agent.submit(user('where')), agent.submit(user('where'))]);
  const pages = proxy.requests(ROUTES.startRun).map(({ body }) => body.context.page);
  expect(pages).toEqual(['orders', 'form', 'orders', 'form']);
});
