import { signal } from '@angular/core';
import { type ApprovalDecision, type Interrupt, pendingApprovals } from 'stream-resource';

const schema = { type: 'object' };
const calls = [
  { name: 'send_email', args: { to: 'a' }, description: 'Send?' },
  { name: 'pay', args: { sum_due: 3 }, description: null },
];
const js = {
  actionRequests: calls,
  reviewConfigs: [
    { actionName: 'pay', allowedDecisions: ['approve', 'respond'] },
    { actionName: 'send_email', allowedDecisions: ['approve', 'edit', 'reject'], argsSchema: schema },
  ],
};
const python = {
  action_requests: calls,
  review_configs: [
    { action_name: 'pay', allowed_decisions: ['approve', 'respond'], args_schema: null },
    { action_name: 'send_email', allowed_decisions: ['approve', 'edit', 'reject'], args_schema: schema },
  ],
};
const approve = { type: 'approve' } as const;

function paused(...values: unknown[]) {
  const agent = {
    interrupts: signal<Interrupt[]>(values.map((value, at) => ({ id: `i${at}`, value }))),
    resumeAll: jest.fn(async () => ({ status: 'success' as const })),
  };
  return { agent, approvals: pendingApprovals(agent) };
}

describe.each([
  ['JS', js, 'editedAction'],
  ['Python', python, 'edited_action'],
])('an approval from %s', (_, request, edited) => {
  it('lists each action with what it admits', () => {
    expect(paused(request).approvals()[0].actions).toEqual([
      { ...calls[0], allowed: ['approve', 'edit', 'reject'], argsSchema: schema },
      { name: 'pay', args: { sum_due: 3 }, allowed: ['approve', 'respond'] },
    ]);
  });

  it('is answered in its own spelling, with the arguments as they are', async () => {
    const { agent, approvals } = paused('other', request);
    const editedAction = { name: 'send_email', args: { replyTo: 'b' } };
    expect(await approvals()[0].decide([{ type: 'edit', editedAction }, approve])).toEqual({ status: 'success' });
    expect(agent.resumeAll).toHaveBeenCalledWith({
      i1: { decisions: [{ type: 'edit', [edited]: editedAction }, approve] },
    });
  });

  it.each<[unknown, string]>([
    [[approve], 'a list of 2'],
    [[approve, approve, approve], 'a list of 2'],
    [approve, 'a list of 2'],
    [[approve, { type: 'reject' }], '"pay" admits approve, respond'],
    [[null, approve], '"send_email" admits'],
    [[{ type: 'edit' }, approve], 'needs editedAction'],
    [[{ type: 'edit', editedAction: { name: 'send_email', args: '{}' } }, approve], 'needs editedAction'],
    [[approve, { type: 'respond' }], 'needs a message'],
  ])('refuses %j and sends nothing', async (decisions, cause) => {
    const { agent, approvals } = paused(request);
    expect(await approvals()[0].decide(decisions as ApprovalDecision[])).toMatchObject({
      status: 'error',
      error: { code: 'usage', message: expect.stringContaining(cause) },
    });
    expect(agent.resumeAll).not.toHaveBeenCalled();
  });
});

describe('pendingApprovals', () => {
  it('leaves out interrupts of other kinds', () => {
    const others = [null, 'Sure?', [js], { question: 'Sure?' }, { actionRequests: [] }, { action_requests: ['pay'] }];
    expect(paused(...others, js).approvals()).toMatchObject([{ interruptId: 'i6' }]);
  });

  it('admits the usual decisions where the request has no reviews', () => {
    const [{ actions }] = paused({ action_requests: [{ name: 'pay' }] }).approvals();
    expect(actions).toEqual([{ name: 'pay', args: {}, allowed: ['approve', 'edit', 'reject'] }]);
  });

  it('keeps an approval while another is answered', () => {
    const { agent, approvals } = paused(js, python);
    const second = approvals()[1];
    agent.interrupts.update((pending) => pending.slice(1));
    expect(approvals()[0]).toBe(second);
  });

  it('does not apply a decision to a later question with the same id', async () => {
    const { agent, approvals } = paused(python);
    const [first] = approvals();
    agent.interrupts.set([{ id: 'i0', value: { ...python, action_requests: [calls[1], calls[0]] } }]);
    expect((await first.decide([approve, approve])).status).toBe('error');
    expect(agent.resumeAll).not.toHaveBeenCalled();
  });

  it('gives arguments that a form may edit in place, and sends them as they were at the decision', async () => {
    const { agent, approvals } = paused({ actionRequests: [{ name: 'pay', args: { to: { name: 'a' } } }] });
    const asked = JSON.stringify(agent.interrupts());
    const [{ actions, decide }] = approvals();
    const to = actions[0].args['to'] as { name: string };
    to.name = 'b';
    await decide([{ type: 'edit', editedAction: { name: 'pay', args: actions[0].args } }]);
    to.name = 'c';
    // The ref compares its interrupt with the server's before it answers.
    expect(JSON.stringify(agent.interrupts())).toBe(asked);
    expect(agent.resumeAll).toHaveBeenCalledWith({
      i0: { decisions: [{ type: 'edit', editedAction: { name: 'pay', args: { to: { name: 'b' } } } }] },
    });
  });

  it('refuses edited arguments that JSON cannot carry', async () => {
    const { agent, approvals } = paused({ actionRequests: [{ name: 'pay' }] });
    const outcome = await approvals()[0].decide([{ type: 'edit', editedAction: { name: 'pay', args: { sum: 1n } } }]);
    expect([outcome.error?.code, agent.resumeAll.mock.calls]).toEqual(['usage', []]);
  });

  it('follows a signal of a ref, and answers through the current one', async () => {
    const [one, other] = [paused(js).agent, paused().agent];
    other.interrupts.set(one.interrupts());
    const current = signal(one);
    const approvals = pendingApprovals(current);
    expect(approvals()).toHaveLength(1);
    current.set(other);
    await approvals()[0].decide([approve, approve]);
    expect([one, other].map(({ resumeAll }) => resumeAll.mock.calls.length)).toEqual([0, 1]);
  });
});
