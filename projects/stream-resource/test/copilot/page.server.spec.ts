import { signal } from '@angular/core';
import { pendingApprovals } from 'stream-resource';
import { pageContext, pageTool } from 'stream-resource/copilot';
import { page } from '../support/page';
import { agentUrl } from '../support/server';
import { ask } from '../views/support';

it.each(['copilot', 'copilot_plain'])(
  '%s runs one tool at once and another once approved, beside a config',
  async (assistantId) => {
    const app = page();
    const agent = app.open({ apiUrl: agentUrl(), assistantId, config: { configurable: { tone: 'dry' } } });
    const customer = signal('');
    const fill = jest.fn(({ name }) => customer.set(name));
    const save = jest.fn(() => `Saved ${customer()}`);
    app.create(() => {
      pageContext(agent, 'Customer', customer);
      pageTool(agent, { name: 'fill', description: 'Fills.', execute: fill });
      pageTool(agent, { name: 'save', description: 'Saves.', confirm: true, execute: save });
      return {};
    });

    expect(await agent.submit(ask('fill {"name":"Ada"} & save {}'))).toEqual({
      status: 'interrupted',
      runId: expect.any(String),
    });
    expect(save).not.toHaveBeenCalled();
    expect((await pendingApprovals(agent)()[0].decide([{ type: 'approve' }])).status).toBe('success');
    expect(JSON.parse(agent.messages().at(-1)!.text)).toMatchObject({
      results: ['null', 'Saved Ada'],
      notes: [{ text: expect.stringContaining('"value":"Ada"') }],
    });
    expect(fill).toHaveBeenCalledTimes(1);
    expect(save).toHaveBeenCalledTimes(1);
  },
);
