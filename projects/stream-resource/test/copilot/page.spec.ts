// pageContext() and pageTool(), with the testing entry point as the agent.
import {
  ChangeDetectionStrategy,
  Component,
  createEnvironmentInjector,
  EnvironmentInjector,
  input,
  runInInjectionContext,
  signal,
} from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { provideRouter, Router, RouterOutlet } from '@angular/router';
import { pendingApprovals, provideStreamResource } from 'stream-resource';
import { pageContext, pageTool } from 'stream-resource/copilot';
import { z } from 'zod';
import { eventually, sleep } from '../support/eventually';
import { ask, scripted } from '../views/support';

function setUp(options = {}, ...providers) {
  const { server, open } = scripted(...providers);
  const agent = open(options);
  /** Stands for a component, and returns what destroys it. */
  const mount = (construct: () => void) => {
    const injector = createEnvironmentInjector([], TestBed.inject(EnvironmentInjector));
    runInInjectionContext(injector, construct);
    return () => injector.destroy();
  };
  const offer = (tool = {}) =>
    mount(() => pageTool(agent, { name: 'save', description: 'Saves.', execute: () => 'Saved', ...tool }));
  const send = () => (void agent.submit(ask('Go')), server.expectRun());
  return { server, agent, mount, offer, send };
}

describe('pageContext()', () => {
  it('gives each run the present values, for as long as its component lives', async () => {
    const { server, agent, mount, offer, send } = setUp({ context: { tone: 'dry' } });
    const selected = signal<number[] | undefined>([1]);
    const leave = mount(() => pageContext(agent, 'Selected', selected));
    mount(() => pageContext(agent, 'Page', 'Orders'));
    offer({ execute: () => selected.set([1, 2]) });
    const first = await send();
    expect(first.pageContext).toEqual({ Selected: [1], Page: 'Orders' });
    expect(first.body.context).toMatchObject({ tone: 'dry' });

    await first.callPageTool('save');
    const second = await server.expectRun();
    expect(second.pageContext).toEqual({ Selected: [1, 2], Page: 'Orders' });
    await second.finish();
    leave();
    expect((await send()).pageContext).toEqual({ Page: 'Orders' });
  });

  const circular = { rows: [] as unknown[] };
  circular.rows.push(circular);
  it.each([
    ['a cycle', circular, 'usage', '"Rows" is not JSON'],
    ['a Set', { ids: new Set([1]) }, 'usage', 'it holds a Set'],
    ['too much', 'x'.repeat(100_000), 'limit', 'the limit is 100000. The largest is "Rows"'],
  ])('keeps the message unsent for %s, until that is mended', async (_, value, code, message) => {
    const { server, agent, mount } = setUp();
    const rows = signal<unknown>(value);
    mount(() => pageContext(agent, 'Rows', rows));
    expect((await agent.submit(ask('Go'))).error).toMatchObject({ code, message: expect.stringContaining(message) });
    expect(agent.messages()).toMatchObject([{ text: 'Go', delivery: 'failed' }]);
    await server.expectNoRun();
    rows.set([]);
    void agent.retry();
    expect((await server.expectRun()).pageContext).toEqual({ Rows: [] });
  });

  it('takes the ref from a required input', async () => {
    @Component({ changeDetection: ChangeDetectionStrategy.OnPush, template: '' })
    class Part {
      readonly agent = input.required<never>();
      constructor() {
        pageContext(this.agent, 'Part', 1);
      }
    }
    const { agent, send } = setUp();
    const fixture = TestBed.createComponent(Part);
    fixture.componentRef.setInput('agent', agent);
    fixture.detectChanges();
    expect((await send()).pageContext).toEqual({ Part: 1 });
  });
});

describe('pageTool()', () => {
  const inputSchema = z.object({ id: z.number(), note: z.string().default('none') });

  it('offers the JSON Schema, and runs with what the schema has parsed', async () => {
    const { server, offer, send } = setUp();
    offer({ inputSchema, execute: (args) => args });
    const run = await send();
    expect(run.body.context!['page']).toMatchObject({
      tools: [{ name: 'save', description: 'Saves.', parameters: { type: 'object', required: ['id'] } }],
    });
    await run.callPageTool('save', { id: 1 });
    expect((await server.expectRun()).resume).toEqual({ id: 1, note: 'none' });
  });

  it.each([false, true])('sends a mismatch back to the model, with confirm %s', async (confirm) => {
    const { server, offer, send } = setUp();
    const execute = jest.fn();
    offer({ inputSchema, execute, confirm });
    await (await send()).callPageTool('save', { id: 'one' });
    expect((await server.expectRun()).resume).toEqual({ error: expect.stringContaining('schema at id:') });
    expect(execute).not.toHaveBeenCalled();
  });

  it.each([
    [{ type: 'approve' }, 'Saved', 1],
    [{ type: 'reject', message: 'Not yet.' }, { error: 'The user rejected this call. Not yet.' }, 0],
  ] as const)('with confirm, waits for the decision %j', async (decision, result, runs) => {
    const { server, agent, offer, send } = setUp();
    const execute = jest.fn(() => 'Saved');
    offer({ execute, confirm: 'Save it?' });
    await (await send()).callPageTool('save', { id: 1 });
    const [approval] = pendingApprovals(agent)();
    expect(approval.actions).toMatchObject([{ name: 'save', args: { id: 1 }, description: 'Save it?' }]);
    expect(agent.isLoading()).toBe(false);
    expect(execute).not.toHaveBeenCalled();

    void approval.decide([decision]);
    expect((await server.expectRun()).resume).toEqual(result);
    expect(execute).toHaveBeenCalledTimes(runs);
  });

  it.each(['before the call', 'while it asks'])('answers with an error if the tool leaves %s', async (when) => {
    const { server, offer, send } = setUp();
    const leave = offer({ confirm: true });
    const run = await send();
    if (when === 'before the call') leave();
    await run.callPageTool('save');
    if (when === 'while it asks') leave();
    const next = await server.expectRun();
    expect(next.resume).toEqual({ error: expect.stringContaining('no longer on the page') });
    expect(next.pageTools).toEqual([]);
  });

  it('leaves a call for a tool that it never offered, until that tool arrives', async () => {
    const { server, agent, offer, send } = setUp();
    offer({ name: 'other' });
    await (await send()).callPageTool('save');
    expect(agent.interrupts()).toHaveLength(1);
    await server.expectNoRun();
    offer();
    expect((await server.expectRun()).resume).toBe('Saved');
  });

  it("leaves alone another tab's call for a tool that it has offered only in another thread", async () => {
    const { server, agent, offer, send } = setUp();
    const leave = offer({ confirm: true });
    await (await send()).finish();
    leave();
    const theirs = server.seedThread({ assistantId: 'chat' });
    await (await server.startRun(theirs, ask('From another tab'))).callPageTool('save');
    agent.switchThread(theirs);
    await sleep(100);
    expect(agent.interrupts()).toHaveLength(1);
    await server.expectNoRun();
  });

  describe('that finishes after Stop', () => {
    async function stopped() {
      const parts = setUp();
      const execute = jest.fn(() => sleep(50).then(() => 'Saved'));
      parts.offer({ execute, confirm: true });
      await (await parts.send()).callPageTool('save');
      void pendingApprovals(parts.agent)()[0].decide([{ type: 'approve' }]);
      await eventually(() => execute.mock.calls.length > 0);
      await parts.agent.stop();
      await sleep(100);
      return { ...parts, execute };
    }

    it('does not carry the turn on, and does not run again at a retry', async () => {
      const { server, agent, offer, execute } = await stopped();
      offer({ name: 'other' });
      await sleep(50);
      await server.expectNoRun();
      void agent.retry();
      expect((await server.expectRun()).resume).toBe('Saved');
      expect(execute).toHaveBeenCalledTimes(1);
    });

    it('is not passed off as never run by a rejection', async () => {
      const { server, agent } = await stopped();
      void pendingApprovals(agent)()[0].decide([{ type: 'reject' }]);
      expect((await server.expectRun()).resume).toEqual({ error: expect.stringContaining('may have had its effect') });
    });
  });

  it('has its result sent by retry() once the context that it spoiled is JSON again', async () => {
    const { server, agent, mount, offer, send } = setUp();
    const rows = signal<unknown>([]);
    mount(() => pageContext(agent, 'Rows', rows));
    offer({ execute: () => (rows.set(new Set([1])), 'Saved') });
    await (await send()).callPageTool('save');
    await eventually(() => expect(agent.error()?.reason).toBe('page'));
    rows.set([1]);
    void agent.retry();
    expect((await server.expectRun()).resume).toBe('Saved');
  });

  it('leaves alone the calls of a run that started elsewhere', async () => {
    const { server, agent, offer, send } = setUp();
    const execute = jest.fn();
    offer({ execute });
    await (await send()).finish();
    const foreign = await server.startRun(agent.threadId()!, ask('From another tab'));
    await agent.reload();
    await foreign.callPageTool('save');
    await sleep(100);
    expect(agent.interrupts()).toHaveLength(1);
    expect(execute).not.toHaveBeenCalled();
  });

  it("gives the next step a lazy route's tools, though the tool does not wait for the navigation", async () => {
    @Component({ changeDetection: ChangeDetectionStrategy.OnPush, template: '' })
    class Form {
      constructor() {
        pageTool(agent, { name: 'fill', description: 'Fills.', execute: () => null });
      }
    }
    @Component({
      changeDetection: ChangeDetectionStrategy.OnPush,
      imports: [RouterOutlet],
      template: '<router-outlet />',
    })
    class App {}
    const routes = provideRouter([{ path: 'form', loadComponent: () => sleep(150).then(() => Form) }]);
    const { server, agent, offer, send } = setUp({}, routes);
    TestBed.createComponent(App).autoDetectChanges();
    offer({ name: 'open', execute: () => void TestBed.inject(Router).navigateByUrl('/form') });
    await (await send()).callPageTool('open');
    expect((await eventually(() => server.expectRun())).pageTools).toEqual(['open', 'fill']);
  });

  it('does not run unasked a tool with confirm that arrives in the place of the one that was called', async () => {
    let arrive: (isAllowed: boolean) => void;
    const canActivate = [() => new Promise<boolean>((resolve) => (arrive = resolve))];
    const { server, offer, send } = setUp({}, provideRouter([{ path: 'next', canActivate, children: [] }]));
    const leave = offer();
    const run = await send();
    leave();
    void TestBed.inject(Router).navigateByUrl('/next');
    await run.callPageTool('save');
    const execute = jest.fn();
    offer({ execute, confirm: true });
    arrive(true);
    await sleep(100);
    expect((await server.expectRun()).resume).toEqual({ error: 'The page has changed, so the tool did not run.' });
    expect(execute).not.toHaveBeenCalled();
  });

  it('names both of two tools with one name, and sends nothing', async () => {
    const { server, agent, offer } = setUp();
    offer({ description: 'Saves the order.' });
    offer({ description: 'Saves the note.' });
    expect((await agent.submit(ask('Go'))).error?.message).toContain(
      '"save": "Saves the order." and "Saves the note."',
    );
    await server.expectNoRun();
  });

  it.each([
    [{ name: 'save order' }, 'cannot name a tool'],
    [{ inputSchema: z.object({ at: z.date() }) }, 'gives no JSON Schema'],
  ])('refuses a tool that no model could be offered', (tool, message) => {
    expect(() => setUp().offer(tool)).toThrow(message);
  });

  it('aborts a running tool at a sign-out, and sends no result', async () => {
    const userKey = signal<string | null>('ada');
    const { server, offer, send } = setUp({}, provideStreamResource({ userKey }));
    let given: AbortSignal | undefined;
    offer({ execute: (_, { signal }) => ((given = signal), sleep(100)) });
    await (await send()).callPageTool('save');
    await eventually(() => !!given);
    userKey.set(null);
    TestBed.tick();
    expect(given!.aborted).toBe(true);
    await sleep(150);
    await server.expectNoRun();
  });
});
