// A provider refuses a conversation in which a call has no result. These go through the real packages to a strict mock.
import { ToolCallHarness } from 'stream-resource/ui/testing';
import { idle, texts } from '../branches/tab';
import { PROVIDERS, strictProvider } from '../content/strict-provider';
import { eventually } from '../support/eventually';
import { server } from '../support/server';
import { chatOnServer } from './on-server';

describe.each(PROVIDERS)('through %s', (provider) => {
  async function calling(tool: string, options = {}) {
    const { config } = await strictProvider(provider, tool);
    const page = await chatOnServer('provider_agent', { config, ...options });
    await page.chat.send('Go');
    await eventually(() => page.agent.toolCalls().length > 0);
    await eventually(async () => (await server.messages(page.agent.threadId())).length === 2);
    return page;
  }

  async function expectToGoOn({ agent, chat }) {
    await idle(agent);
    expect(agent.error()?.message).toBeUndefined();
    expect(texts(agent).slice(-2)).toEqual(['Never mind', 'Taken.']);
    expect(agent.toolCalls()[0].status).toBe('cancelled');
    expect(await (await chat.getHarness(ToolCallHarness)).getText()).toMatch(/Cancelled$/);
  }

  it('a message is answered after Stop in a tool', async () => {
    const page = await calling('slow');
    await page.composer.stop();
    await idle(page.agent);
    await page.chat.send('Never mind');
    await expectToGoOn(page);
  });

  it('a message is answered after "Send anyway" over an approval', async () => {
    const page = await calling('guarded');
    await idle(page.agent);
    await page.composer.send('Never mind');
    await page.composer.sendAnyway();
    await expectToGoOn(page);
  });

  it('that message is refused with `closeToolCalls: false`', async () => {
    const { agent } = await calling('guarded', { closeToolCalls: false });
    await idle(agent);
    const { error } = await agent.submit({ messages: [{ role: 'user', content: 'Never mind' }] });
    expect(error?.message).toContain('The call c1 has no result.');
  });
});
