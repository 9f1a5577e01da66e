import { signal } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { streamResource } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { aiSdk } from 'stream-resource/ai-sdk';
import { pageContext, pageTool } from 'stream-resource/copilot';
import { Inspector } from 'stream-resource/devtools';
import { eventually } from '../support/eventually';
import { ask, scripted } from '../views/support';

function inspect(agent) {
  const fixture = TestBed.createComponent(Inspector);
  fixture.componentRef.setInput('agent', agent);
  fixture.detectChanges();
  const element: HTMLElement = fixture.nativeElement;
  const headingOf = (details: Element) => details.querySelector('.heading')!.textContent!;
  /** Opens every row, and gives them all. */
  const rows = () => {
    fixture.detectChanges();
    const closed = element.querySelectorAll<HTMLDetailsElement>('details:not([open])');
    for (const details of closed) Object.assign(details, { open: true }).dispatchEvent(new Event('toggle'));
    return closed.length ? rows() : [...element.querySelectorAll('details')];
  };
  const headings = (): string[] => rows().map(headingOf);
  const runs = () => headings().filter((heading) => heading.startsWith('Run '));
  return {
    element,
    headings,
    runs,
    text: () => rows() && element.textContent,
    /** Of the newest run that has it. */
    section: (heading: string) =>
      JSON.parse(
        rows()
          .find((row) => headingOf(row) === heading)
          .querySelector('pre').textContent,
      ),
    shows: (...expected: string[]) => eventually(() => expect(runs()).toEqual(expected), 3000),
  };
}

function setUp(options = {}) {
  const { server, create, open } = scripted();
  const agent = open(options);
  const start = (text = 'Hi') => (void agent.submit(ask(text)), server.expectRun());
  return { server, create, agent, start, ...inspect(agent) };
}

/** A ref whose server answers each run with these events. */
function served(events: object[], options: object) {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  const fetch = async () => new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  const settings = { assistantId: 'chat', apiUrl: '/api/chat', storage: false as const, fetch, ...options };
  const agent = TestBed.runInInjectionContext(() => streamResource(settings));
  return { agent, ...inspect(agent) };
}

it('shows what a run was sent, and what it changed and used', async () => {
  const { agent, create, start, shows, section, text } = setUp({ context: { tenant: 'north' } });
  create(() => pageContext(agent, 'Selected', [7]));
  create(() => pageTool(agent, { name: 'save', description: 'Saves.', execute: () => null }));
  const run = await start();
  await shows('Run 1: send, running');
  await run.sendTokens('Hello');
  await run.sendUsage(12, 3);
  await run.finish({ step: 2 });
  await shows('Run 1: send, success');
  expect(section('Input')).toMatchObject({ messages: [{ content: 'Hi' }] });
  expect(section('Context')).toEqual({ tenant: 'north' });
  expect(section('Page context')).toEqual([{ Selected: [7] }]);
  expect(section('Offered tools')).toMatchObject([{ name: 'save' }]);
  expect(section('State: step')).toEqual({ to: 2 });
  expect(section('State: messages').added).toHaveLength(2);
  expect(text()).toContain('12 in, 3 out');
  expect(text()).toMatch(/First event\s*\d/);
});

it("shows the run that carries a tool's result as one of its own", async () => {
  const { agent, server, create, start, shows, section } = setUp();
  create(() => pageTool(agent, { name: 'save', description: 'Saves.', execute: () => 'Saved' }));
  await (await start()).callPageTool('save');
  await (await server.expectRun()).finish();
  await shows('Run 2: answer, success', 'Run 1: send, interrupted');
  expect(JSON.stringify(section('Answers'))).toContain('Saved');
});

it('shows the outbox, and an error as text', async () => {
  const { agent, start, shows, headings, text, element } = setUp();
  const run = await start('<img src=x>');
  void agent.submit(ask('Next'));
  await eventually(() => expect(headings()).toContain('send: waiting, unsent'), 3000);
  await run.fail('<img src=y> broke');
  await shows('Run 1: send, error');
  expect(text()).toContain('<img src=y> broke');
  expect(element.querySelector('img')).toBeNull();
});

it('hides what has a secret name, also where the server quotes it', async () => {
  const { agent, create, start, shows, section, text } = setUp({
    config: { configurable: { OPENAI_API_KEY: 'hush-config', max_tokens: 5, db: 'postgres://me:hush-url@db/x' } },
    context: { user: { accessToken: 'hush-context', author: 'Ada' } },
  });
  create(() => pageContext(agent, 'Form', { password: 'hush-page' }));
  const run = await start();
  await run.sendCustomEvent({ echo: 'hush-context hush-page' });
  await run.sendState({ client_secret: 'hush-state' });
  await run.fail('The key hush-config is wrong');
  await shows('Run 1: send, error');
  expect(text()).not.toContain('hush');
  expect(section('Config').configurable).toEqual({
    OPENAI_API_KEY: '[hidden]',
    max_tokens: 5,
    db: 'postgres://…@db/x',
  });
  expect(section('Context')).toEqual({ user: { accessToken: '[hidden]', author: 'Ada' } });
});

it('keeps the last 20 runs', async () => {
  const { start, runs } = setUp();
  for (let count = 0; count < 21; count++) await (await start()).finish();
  await eventually(() => expect(runs()[0]).toBe('Run 21: send, success'));
  expect(runs().at(-1)).toBe('Run 2: send, success');
});

it('keeps the last 300 events of a run, and shortens a long one', async () => {
  const { start, headings, text } = setUp();
  const run = await start();
  for (let count = 0; count < 300; count++) await run.sendCustomEvent(count);
  await run.sendCustomEvent('x'.repeat(10_500));
  expect(headings().filter((heading) => heading === 'custom')).toHaveLength(300);
  expect(text()).toMatch(/last 300 of 3\d\d/);
  expect(text()).toContain('… and 502 more characters');
});

it('shows nothing of the last user, and records the next', async () => {
  const userKey = signal('alice');
  const { start, shows, text } = setUp({ userKey });
  const run = await start('From Alice');
  expect(text()).toContain('From Alice');
  userKey.set('bob');
  expect(text()).not.toContain('Alice');
  await run.sendTokens('For Alice');
  await (await start('From Bob')).finish();
  await shows('Run 1: send, success');
  expect(text()).not.toContain('Alice');
});

it('records a run that starts in the same moment as a new thread', async () => {
  const { agent, start, shows, section } = setUp();
  await (await start('Old')).finish();
  agent.switchThread(null);
  await (await start('New')).finish();
  await shows('Run 1: send, success');
  expect(section('Input')).toMatchObject({ messages: [{ content: 'New' }] });
});

describe.each([
  [
    'AG-UI',
    agUi,
    [
      { type: 'RUN_STARTED' },
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', role: 'assistant', delta: 'Got hush-header' },
      { type: 'RUN_FINISHED' },
    ],
  ],
  [
    'the AI SDK',
    aiSdk,
    [{ type: 'text-start', id: 'a' }, { type: 'text-delta', id: 'a', delta: 'Got hush-header' }, { type: 'finish' }],
  ],
])('on %s', (_, protocol, events) => {
  it('shows the events by name, without the values of the headers', async () => {
    const headers = () => ({ 'x-pass': 'hush-header' });
    const options = { protocol: protocol(), headers, userKey: null, context: { note: 'hush-header' } };
    const { agent, shows, headings, section, text } = served(events, options);
    await agent.submit(ask('Hi'));
    await shows('Run 1: send, success');
    expect(headings()).toEqual(expect.arrayContaining(events.map(({ type }) => type)));
    expect(section(events[1].type).delta).toBe('Got …');
    expect(text()).not.toContain('hush');
  });
});
