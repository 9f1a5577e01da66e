import { signal } from '@angular/core';
import { StreamResourceError } from 'stream-resource';
import { ThreadListHarness } from 'stream-resource/ui/testing';
import { render } from './host';

const TEMPLATE = `
  <sr-thread-list [list]="list" (searchChange)="fields.search($event)" />
  <sr-chat [agent]="agent" [followUps]="['SECRET follow-up']" />`;

async function renderPage() {
  const search = jest.fn();
  // The scripted server has no auth handlers, so this keeps each user to their own threads.
  const metadata = signal({ owner: 'ada' });
  const page = await render(TEMPLATE, { fields: { search }, options: { metadata, threadMetadata: metadata } });
  async function type(selector: string, text: string) {
    const [box] = await page.all(selector);
    Object.assign(box, { value: text }).dispatchEvent(new Event('input'));
    await page.fixture.whenStable();
  }
  /** The markup, and what the fields hold, which is not in it. */
  async function everything() {
    const values = (await page.all('input, textarea')).map((field: HTMLInputElement) => field.value);
    return [page.fixture.nativeElement.innerHTML, ...values].join();
  }
  function become(next: string | null) {
    metadata.set({ owner: next ?? 'guest' });
    page.user.set(next);
  }
  return { ...page, become, search, type, everything, threads: await page.loader.getHarness(ThreadListHarness) };
}

describe.each([null, 'bob'])('when the user becomes %s, the page holds nothing of', (next) => {
  it('their last answer, their editors or their search', async () => {
    const { start, chat, all, type, become, everything, search } = await renderPage();
    const run = await start('SECRET question');
    await run.sendTokens('SECRET answer');
    await run.finish();
    expect(await chat.getAnnouncement()).toBe('SECRET answer');
    for (const action of ['edit', 'rename']) (await all(`[data-action=${action}]`))[0].click();
    for (const box of ['sr-user-message textarea', 'sr-composer textarea', '.task input', '.search'])
      await type(box, 'SECRET');
    become(next);
    expect(await everything()).not.toContain('SECRET');
    expect(search).toHaveBeenLastCalledWith('');
  });

  it('their answer in progress, or their queue', async () => {
    const { start, chat, become, everything } = await renderPage();
    await (await start('SECRET question')).sendTokens('SECRET answer');
    await chat.send('SECRET queued');
    become(next);
    expect(await everything()).not.toContain('SECRET');
  });

  it('their form, their error or their unsent message', async () => {
    const { start, chat, type, server, become, everything } = await renderPage();
    await (await start()).interrupt('SECRET?');
    await type('sr-questions textarea', 'SECRET reply');
    server.failNext('stream', new StreamResourceError('http', 'SECRET cause', { status: 400 }));
    await chat.send('SECRET unsent');
    await chat.sendAnyway();
    expect(await everything()).toContain('SECRET cause');
    become(next);
    expect(await everything()).not.toContain('SECRET');
  });

  it('a title that they failed to save, though the next user has that thread too', async () => {
    const { server, list, threads, all, user, everything } = await renderPage();
    server.seedThread({ assistantId: 'chat', title: 'Shared', metadata: { owner: 'ada' } });
    await list.reload();
    server.failNext('updateThread');
    await threads.rename('Shared', 'SECRET');
    expect(await threads.getProblems()).toHaveLength(1);
    user.set(next);
    (await all('[data-action=rename]'))[0].click();
    expect(await everything()).not.toContain('SECRET');
    expect(await threads.getProblems()).toEqual([]);
  });
});

it('takes the last answer out of the live region when another thread opens', async () => {
  const { start, chat, open } = await render();
  const run = await start();
  await run.sendTokens('Hi');
  await run.finish();
  expect(await chat.getAnnouncement()).toBe('Hi');
  await open({ messages: [] });
  expect(await chat.getAnnouncement()).toBe('');
});
