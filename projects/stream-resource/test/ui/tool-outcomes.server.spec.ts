import { pendingApprovals } from 'stream-resource';
import { ApprovalHarness, ToolCallHarness } from 'stream-resource/ui/testing';
import { idle, texts } from '../branches/tab';
import { eventually } from '../support/eventually';
import { chatOnServer } from './on-server';

describe("the middleware's interruptMode 'per_call'", () => {
  async function paused() {
    const page = await chatOnServer('approval_per_call');
    await page.chat.send('Go');
    await eventually(() => page.agent.interrupts().length === 2 && !page.agent.isLoading());
    return page;
  }

  it('gives an approval for each call, with what it admits', async () => {
    const { agent } = await paused();
    const actions = pendingApprovals(agent)().map(({ actions }) => actions);
    expect(actions.sort(([a], [b]) => a.name.localeCompare(b.name))).toMatchObject([
      [{ name: 'refund', args: { euros: 62 }, allowed: ['approve', 'edit', 'reject', 'respond'] }],
      [{ name: 'tip', args: { euros: 7 }, allowed: ['reject'], argsSchema: undefined }],
    ]);
    expect(
      agent
        .toolCalls()
        .map(({ interruptId }) => interruptId)
        .sort(),
    ).toEqual(
      agent
        .interrupts()
        .map(({ id }) => id)
        .sort(),
    );
  });

  it("has a card for each call, whose form keeps to the tool's own schema", async () => {
    const { agent, chat } = await paused();
    const cards = await chat.getAllHarnesses(ApprovalHarness);
    const refund = (await cards[0].getText()).includes('refund') ? cards[0] : cards[1];
    await refund.edit({ euros: '-50' });
    expect(await refund.getProblems()).toEqual(['Enter more than 0.']);
    await refund.edit({ euros: '5' });
    await eventually(() => agent.interrupts().length === 1 && !agent.isLoading());
    await (await chat.getApproval()).reject('Too much');
    await eventually(() => expect(texts(agent).at(-1)).toMatch(/^Results:.*refund 5.*Too much/s));
    const calls = await chat.getAllHarnesses(ToolCallHarness);
    expect([await calls[0].getStatus(), await calls[1].getStatus()]).toEqual(['done', 'rejected']);
  });
});

describe('a browser tool', () => {
  it('that the page lacks is told in plain words, and the agent can go on without it', async () => {
    const { agent, chat, element } = await chatOnServer('browser_tools');
    await chat.send('Where am I?');
    const notice = await eventually(() => element.querySelector('sr-missing-tool'));
    expect(notice.querySelector('p').textContent).toBe(
      'The agent wants to use get_location, which this page cannot do.',
    );
    expect(element.querySelector('sr-questions')).toBeNull();
    expect(agent.interrupts()).toHaveLength(1);
    notice.querySelector('button').click();
    await eventually(() => expect(texts(agent).at(-1)).toMatch(/^Results:.*not available/));
    expect(await (await chat.getHarness(ToolCallHarness)).getText()).toContain('Failed');
  });

  it('that throws has failed, with its message', async () => {
    const browserTools = { get_location: () => Promise.reject(new Error('Not allowed')) };
    const { agent, chat, element } = await chatOnServer('browser_tools', { browserTools });
    await chat.send('Where am I?');
    await eventually(() => expect(texts(agent).at(-1)).toMatch(/^Results:/));
    expect(agent.toolCalls()[0].status).toBe('error');
    expect(await (await chat.getHarness(ToolCallHarness)).getText()).toContain('Failed');
    expect(element.querySelector('.result').textContent).toBe('Not allowed');
  });

  it('that returns data beside an `error` is done', async () => {
    const browserTools = { get_location: () => ({ error: '5 m', lat: 0 }) };
    const { agent, chat } = await chatOnServer('browser_tools', { browserTools });
    await chat.send('Where am I?');
    await eventually(() => expect(texts(agent).at(-1)).toMatch(/^Results:/));
    await idle(agent);
    expect(agent.toolCalls()[0].status).toBe('done');
  });
});
