import { VersionPickerHarness } from 'stream-resource/ui/testing';
import { render } from './host';

describe('an unsent message', () => {
  it('keeps its options and the rest of its input when it is edited', async () => {
    const { agent, chat, server } = await render();
    server.failNext('stream');
    const messages = [
      { role: 'user', content: 'One', name: 'ada' },
      { role: 'system', content: 'Be brief.' },
    ];
    void agent.submit({ tone: 'dry', messages }, { context: { model: 'small' }, metadata: { from: 'menu' } });
    await server.settle();
    await chat.edit('Two');
    const run = await server.expectRun();
    expect(run.input).toMatchObject({
      tone: 'dry',
      messages: [{ content: 'Two', name: 'ada' }, { content: 'Be brief.' }],
    });
    expect(run.body).toMatchObject({ context: { model: 'small' }, metadata: { from: 'menu' } });
    await run.finish();
    expect(await chat.getMessageTexts()).toEqual(['Two']);
    expect(agent.unsent()).toEqual([]);
  });

  it('stays an edit when it is edited again', async () => {
    const { agent, open, chat, server } = await render();
    await open({
      messages: [
        { role: 'user', content: 'One' },
        { role: 'assistant', content: 'First' },
      ],
    });
    server.failNext('stream');
    await chat.edit('Two');
    await server.settle();
    expect(agent.unsent()).toHaveLength(1);
    await chat.edit('Three');
    const run = await server.expectRun();
    await run.sendTokens('Third');
    await run.finish();
    await server.settle();
    expect(await chat.getMessageTexts()).toEqual(['Three', 'Third']);
    expect(await (await chat.getHarness(VersionPickerHarness)).getText()).toBe('2/2');
    expect(agent.unsent()).toEqual([]);
  });

  it.each([
    ['Lost', (chat) => chat.sendUnsent()],
    ['Edited', (chat) => chat.edit('Edited')],
  ])('cancels an interrupt only after a warning: %s', async (content, send) => {
    const { agent, start, chat, server, texts } = await render();
    await (await start()).interrupt('Proceed?');
    server.failNext('stream');
    void agent.submit({ messages: [{ role: 'user', content: 'Lost' }] });
    await server.settle();
    await send(chat);
    await server.expectNoRun();
    expect(await texts('sr-user-message [role=alert]')).toEqual([expect.stringContaining('cancels its request')]);
    await chat.sendAnyway();
    expect((await server.expectRun()).input).toMatchObject({ messages: [{ content }] });
    expect(await texts('sr-user-message [role=alert]')).toEqual([]);
  });
});
