import { Location } from '@angular/common';
import { provideLocationMocks } from '@angular/common/testing';
import { ChangeDetectionStrategy, Component } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { provideRouter, Router } from '@angular/router';
import { RouterTestingHarness } from '@angular/router/testing';
import { streamResource, StreamResourceError } from 'stream-resource';
import { routeBranch, routeThread } from 'stream-resource/router';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { eventually } from '../support/eventually';
import { ask } from '../views/support';

@Component({ template: '', changeDetection: ChangeDetectionStrategy.OnPush })
class Chat {
  readonly agent = streamResource({ assistantId: 'chat', ...routeThread() });
  constructor() {
    routeBranch(this.agent);
  }
}

/** The thread `t`, whose question "Old" was edited to "New", and `other`. No ref has been on them for a page load. */
async function setUp() {
  const routes = [{ path: 'chat/:threadId', component: Chat }];
  TestBed.configureTestingModule({
    providers: [provideRouter(routes), provideLocationMocks(), provideStreamResourceTesting()],
  });
  const server = TestBed.inject(StreamResourceTestingController);
  server.seedThread({ threadId: 't' });
  server.seedThread({ threadId: 'other', ...ask('Other') });
  // Under another user's key it shares nothing with the page.
  const maker = TestBed.runInInjectionContext(() =>
    streamResource({ assistantId: 'chat', threadId: 't', userKey: 'maker' }),
  );
  void maker.submit(ask('Old'));
  await (await server.expectRun()).finish();
  await eventually(() => maker.history().length > 0);
  const old = maker.history().at(-1).checkpoint.checkpoint_id;
  void maker.edit(maker.messages()[0], 'New');
  await (await server.expectRun()).finish();
  maker.destroy();

  const harness = await RouterTestingHarness.create();
  const open = async (url: string) => (await harness.navigateByUrl(url, Chat)).agent;
  const shows = (agent, question: string | undefined, url: string) =>
    eventually(async () => {
      await server.settle();
      await harness.fixture.whenStable();
      expect([agent.messages()[0]?.text, TestBed.inject(Router).url]).toEqual([question, url]);
    });
  return { server, old, open, shows };
}

it('writes the selected branch to the URL, with no entry in the history', async () => {
  const { old, open, shows } = await setUp();
  const agent = await open('/chat/t?a=1#end');
  await shows(agent, 'New', '/chat/t?a=1#end');
  const go = jest.spyOn(TestBed.inject(Location), 'go');
  await agent.setBranch(old);
  await shows(agent, 'Old', `/chat/t?a=1&branch=${old}#end`);
  await agent.setBranch('');
  await shows(agent, 'New', '/chat/t?a=1#end');
  expect(go).not.toHaveBeenCalled();
});

it('opens the branch that a link names, and follows later links', async () => {
  const { old, open, shows } = await setUp();
  const agent = await open(`/chat/t?branch=${old}`);
  await shows(agent, 'Old', `/chat/t?branch=${old}`);
  await open('/chat/t');
  await shows(agent, 'New', '/chat/t');
  await open('/chat/other');
  await shows(agent, 'Other', '/chat/other');
  await open(`/chat/t?branch=${old}`);
  await shows(agent, 'Old', `/chat/t?branch=${old}`);
});

it('drops the branch from the URL when a send makes it the latest', async () => {
  const { server, old, open, shows } = await setUp();
  const agent = await open(`/chat/t?branch=${old}`);
  await shows(agent, 'Old', `/chat/t?branch=${old}`);
  void agent.submit(ask('More'));
  await (await server.expectRun()).finish();
  await shows(agent, 'Old', '/chat/t');
});

it('leaves a branch behind that a link to another thread has kept', async () => {
  const { old, open, shows } = await setUp();
  const agent = await open(`/chat/t?branch=${old}`);
  await shows(agent, 'Old', `/chat/t?branch=${old}`);
  await open(`/chat/other?branch=${old}`);
  await shows(agent, 'Other', '/chat/other');
  expect(agent.error()).toBeUndefined();
});

it('says so when the thread has no such branch, and shows the latest', async () => {
  const { open, shows } = await setUp();
  const agent = await open('/chat/t?branch=nonsense');
  await shows(agent, 'New', '/chat/t');
  expect(agent.error()?.message).toContain('no branch "nonsense"');
});

it('shows a run that is going, whatever the URL says', async () => {
  const { server, old, open, shows } = await setUp();
  const run = server.startRun('t', ask('More'));
  const agent = await open(`/chat/t?branch=${old}`);
  await shows(agent, 'New', '/chat/t');
  expect([agent.isRunning(), agent.error()]).toEqual([true, undefined]);
  await run.finish();
});

it.each([
  ['getState', undefined],
  ['getHistory', 'New'],
] as const)('keeps the branch for retry() when %s fails', async (request, meanwhile) => {
  const { server, old, open, shows } = await setUp();
  server.failNext(request, new StreamResourceError('network', 'Down'));
  const agent = await open(`/chat/t?branch=${old}`);
  await eventually(() => !!agent.error());
  await shows(agent, meanwhile, `/chat/t?branch=${old}`);
  void agent.retry();
  await shows(agent, 'Old', `/chat/t?branch=${old}`);
});
