import { afterEveryRender, ApplicationRef, Component, Injector } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { By } from '@angular/platform-browser';
import { provideRouter, Router, RouterOutlet } from '@angular/router';
import { provideStreamResource } from 'stream-resource';
import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { say } from './fake-transport';
import { Chat, FromInputs, initialProject, Project } from './patterns';

const rows = (element) => [...element.querySelectorAll('p')].map((row) => row.textContent);

/** A `fetch` that holds each stream after its first token, until `isOpen()`. */
const holdingUntil = (isOpen) => async (url, init) => {
  const response = await fetch(url, init);
  if (!url.endsWith('/stream')) return response;
  let tokens = 0;
  const gate = new TransformStream({
    async transform(text, stream) {
      for (const line of text.split(/^/m)) {
        if (line.startsWith('event: messages') && ++tokens === 2) await eventually(isOpen);
        stream.enqueue(new TextEncoder().encode(line));
      }
    },
  });
  return new Response(response.body.pipeThrough(new TextDecoderStream()).pipeThrough(gate), response);
};

function configure(connection, ...providers) {
  const assistants = { project_agent: { initialValues: initialProject } };
  TestBed.configureTestingModule({ providers: [provideStreamResource({ ...connection, assistants }), providers] });
}

describe('the patterns, in zoneless OnPush components', () => {
  it('reads a field before any state, asks for approval and resumes', async () => {
    configure({ apiUrl: agentUrl() });
    const fixture = TestBed.createComponent(Project);
    const { nativeElement: element, componentInstance: project } = fixture;
    expect(project.fileCount()).toBe(0);

    project.send('Build it');
    await eventually(() => !project.agent.isLoading() && element.querySelector('button'));
    expect(rows(element)).toEqual(['Build it', 'Here is the plan.']);
    const firstRow = element.querySelector('p');
    element.querySelector('button').click();

    await eventually(() => expect(element.querySelector('output').textContent).toBe('2 files'));
    expect(rows(element)).toEqual(['Build it', 'Here is the plan.', 'Built.']);
    expect(element.querySelector('p')).toBe(firstRow);
    expect(element.querySelector('button')).toBeNull();
    expect(project.agent.value()).toMatchObject({ progress: 100, analysis: { score: 0.9 } });
  });

  it.each(['before the run starts', 'in mid-answer'])(
    'carries on without a flicker when the router replaces the component %s',
    async (moment) => {
      // eslint-disable-next-line @angular-eslint/prefer-on-push-component-change-detection -- only an outlet
      @Component({ imports: [RouterOutlet], template: '<router-outlet />' })
      class Shell {}

      const proxy = await startProxy();
      const isDue = () => eventually(() => moment === 'before the run starts' || !!first.agent.messages()[1]);
      const routes = [
        { path: 'chat', component: Chat },
        { path: 'chat/:threadId', component: Chat, canActivate: [isDue] },
      ];
      const isReplaced = () => frames.some((frame) => frame.chat !== first);
      configure({ apiUrl: proxy.url, fetch: holdingUntil(isReplaced) }, provideRouter(routes));
      const router = TestBed.inject(Router);
      const fixture = TestBed.createComponent(Shell);
      const chat = () => fixture.debugElement.query(By.directive(Chat)).componentInstance;
      await router.navigate(['/chat']);
      await fixture.whenStable();
      const first = chat();

      const frames = [];
      afterEveryRender(() => frames.push({ chat: chat(), rows: rows(fixture.nativeElement) }), {
        injector: TestBed.inject(Injector),
      });
      const prompt = 'one two three four';
      const answer = `You said: ${prompt}`;
      const outcome = first.agent.submit(say(prompt));
      expect((await outcome).status).toBe('success');
      await TestBed.inject(ApplicationRef).whenStable();

      expect(chat()).not.toBe(first);
      expect(router.url).toBe(`/chat/${chat().agent.threadId()}`);
      expect(frames.find((frame) => frame.chat !== first).rows[1]).not.toBe(answer);
      expect(frames.map((frame) => frame.rows[0])).toEqual(frames.map(() => prompt));
      const lengths = frames.map((frame) => frame.rows[1]?.length ?? 0);
      expect(lengths).toEqual([...lengths].sort((a, b) => a - b));
      expect(frames.at(-1).rows).toEqual([prompt, answer]);
      expect(proxy.requests(ROUTES.anyStream)).toHaveLength(1);
    },
  );

  it('takes required inputs as options, and follows them', async () => {
    configure({ apiUrl: agentUrl() });
    const fixture = TestBed.createComponent(FromInputs);
    const { componentRef, nativeElement: element } = fixture;
    componentRef.setInput('assistantId', 'project_agent');
    componentRef.setInput('threadId', crypto.randomUUID());
    componentRef.setInput('user', 'ada');
    fixture.detectChanges();
    expect(element.textContent).toBe('0 files, 0 messages');

    const threadId = await server.seed('project_agent', 'Build it');
    componentRef.setInput('threadId', threadId);
    await eventually(() => expect(element.textContent).toBe('0 files, 2 messages'));
    await fixture.componentInstance.agent.submit(null, { resume: { approved: true } });
    await eventually(() => expect(element.textContent).toBe('2 files, 3 messages'));
    expect((await server.runs(threadId)).at(-1).kwargs.context).toEqual({ user: 'ada' });
  });
});
