import { TestbedHarnessEnvironment } from '@angular/cdk/testing/testbed';
import { TestBed } from '@angular/core/testing';
import { streamResource } from 'stream-resource';
import { defineProtocol } from 'stream-resource/protocol';
import { Composer } from 'stream-resource/ui';
import { ComposerHarness } from 'stream-resource/ui/testing';
import { render } from './host';

const schema = {
  properties: {
    amount: { type: 'integer' },
    memo: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    speed: { enum: ['slow', 'fast'] },
    tags: { type: 'array' },
  },
  required: ['amount'],
};
const pay = { name: 'pay', args: { amount: 5, memo: null, urgent: false } };

describe('an approval', () => {
  it.each([
    [
      'JS',
      'editedAction',
      (allowed) => ({
        actionRequests: [pay],
        reviewConfigs: [{ actionName: 'pay', allowedDecisions: allowed, argsSchema: schema }],
      }),
    ],
    [
      'Python',
      'edited_action',
      (allowed) => ({
        action_requests: [pay],
        review_configs: [{ action_name: 'pay', allowed_decisions: allowed, args_schema: schema }],
      }),
    ],
  ])('from %s has a form that checks its fields, and keeps their types', async (_, edited, request) => {
    const { start, chat, server, texts } = await render();
    await (await start()).interrupt(request(['edit', 'reject']));
    expect(await texts('sr-approval button')).toEqual(['Edit', 'Reject']);
    const approval = await chat.getApproval();
    await approval.edit({ amount: ' ', tags: '[1' });
    expect(await approval.getProblems()).toEqual(['This is required.', 'This is not valid JSON.']);
    await approval.edit({ amount: '7.5', tags: '[1]' });
    expect(await approval.getProblems()).toEqual(['Enter a whole number.']);
    await server.expectNoRun();

    await approval.edit({ amount: '7', speed: 'fast', urgent: 'Yes' });
    const args = { amount: 7, memo: null, speed: 'fast', tags: [1], urgent: true };
    expect((await server.expectRun()).resume).toEqual({
      decisions: [{ type: 'edit', [edited]: { name: 'pay', args } }],
    });
  });

  it('takes an empty field for null where the schema requires a value but admits that', async () => {
    const { start, chat, server } = await render();
    const properties = { memo: schema.properties.memo, amount: { type: ['integer', 'null'] } };
    const argsSchema = { properties, required: ['memo', 'amount'] };
    const reviewConfigs = [{ actionName: 'pay', allowedDecisions: ['edit'], argsSchema }];
    await (await start()).interrupt({ actionRequests: [pay], reviewConfigs });
    await (await chat.getApproval()).edit({ amount: ' ' });
    expect((await server.expectRun()).resume).toMatchObject({
      decisions: [{ editedAction: { args: { amount: null, memo: null } } }],
    });
  });

  it('sends no integer that parsing has rounded, touched or not', async () => {
    const { start, chat, server } = await render();
    const args = { account: 2 ** 53, to: { ids: [-(2 ** 63)] }, mass: 6.02e23, amount: Number.MAX_SAFE_INTEGER };
    await (
      await start()
    ).interrupt({
      actionRequests: [{ name: 'pay', args }],
      reviewConfigs: [{ actionName: 'pay', allowedDecisions: ['edit'] }],
    });
    const approval = await chat.getApproval();
    const problem = 'A number here has too many digits to be sent exactly.';
    await approval.edit({});
    expect(await approval.getProblems()).toEqual([problem, problem]);
    await approval.edit({ account: '9007199254740993', to: '{"ids":["9223372036854775807"]}' });
    expect(await approval.getProblems()).toEqual([problem]);
    await server.expectNoRun();

    await approval.edit({ account: '7' });
    expect((await server.expectRun()).resume).toMatchObject({
      decisions: [{ editedAction: { args: { ...args, account: 7, to: { ids: ['9223372036854775807'] } } } }],
    });
  });

  it("offers the next question's own arguments when the server uses an interrupt's id again", async () => {
    const { start, chat, server } = await render();
    let run = await start();
    for (const amount of [5, 6]) {
      const value = {
        actionRequests: [{ name: 'pay', args: { amount, memo: '' } }],
        reviewConfigs: [{ actionName: 'pay', allowedDecisions: ['edit'] }],
      };
      await run.replay(`event: updates\ndata: ${JSON.stringify({ __interrupt__: [{ id: 'same', value }] })}\n\n`);
      await (await chat.getApproval()).edit({ memo: 'Rent' });
      run = await server.expectRun();
      expect(JSON.stringify(run.resume)).toContain(`"args":{"amount":${amount},"memo":"Rent"}`);
    }
  });

  it('collects a decision for each action, which can be taken back until the last', async () => {
    const { start, chat, server, all } = await render();
    await (
      await start()
    ).interrupt({
      actionRequests: [pay, { name: 'ask', args: {} }],
      reviewConfigs: [
        { actionName: 'pay', allowedDecisions: ['approve', 'reject'] },
        { actionName: 'ask', allowedDecisions: ['respond'] },
      ],
    });
    const approval = await chat.getApproval();
    await approval.approve();
    expect(await approval.getText()).toMatch(/Allow ask\?\s*2 of 2/);
    (await all('sr-approval button')).at(-1).click();
    await approval.reject('Too dear');
    await approval.respond('Later');
    expect((await server.expectRun()).resume).toEqual({
      decisions: [
        { type: 'reject', message: 'The user rejected this action. Reason: Too dear' },
        { type: 'respond', message: 'Later' },
      ],
    });
  });
});

describe('any other interrupt', () => {
  it('takes text, and shows all that it holds', async () => {
    const { start, chat, server, texts } = await render();
    await (await start()).interrupt({ message: 'Which one?', draft: 'Dear Ada' });
    expect(await texts('sr-questions sr-long-text')).toEqual(['Which one?', 'Dear Ada']);
    await chat.answer('');
    await server.expectNoRun();
    await chat.answer('true');
    expect((await server.expectRun()).resume).toBe('true');
  });

  it('takes JSON if the user says so', async () => {
    const { start, chat, server, all } = await render();
    await (await start()).interrupt('Proceed?');
    (await all('[type=checkbox]'))[0].click();
    await chat.answer('false');
    expect((await server.expectRun()).resume).toBe(false);
  });

  it('is answered with the others in one run', async () => {
    const { start, chat, server, agent } = await render();
    await (
      await start()
    ).interrupt({ question: 'When?', choices: ['Now', 'Later'] }, { prompt: 'How many?', options: [1, 2] });
    const [when, count] = agent.interrupts();
    await chat.answer('Later', '2');
    expect((await server.expectRun()).resume).toEqual({ [when.id]: 'Later', [count.id]: 2 });
  });

  it('goes to the template of its type', async () => {
    const { start, server, all } = await render(`<sr-chat [agent]="agent">
      <ng-template srInterrupt="pick" let-interrupt let-answer="answer">
        <button class="own" (click)="answer(interrupt.value.best)">Best</button>
      </ng-template>
    </sr-chat>`);
    await (await start()).interrupt({ type: 'pick', best: 3 });
    expect(await all('sr-questions')).toEqual([]);
    (await all('.own'))[0].click();
    expect((await server.expectRun()).resume).toBe(3);
  });

  it('is cancelled by a message only after a warning', async () => {
    const { start, chat, server } = await render();
    await (await start()).interrupt('Proceed?');
    const composer = await chat.getComposer();
    await composer.send('Never mind');
    await composer.send();
    await server.expectNoRun();
    await composer.sendAnyway();
    expect((await server.expectRun()).input).toMatchObject({ messages: [{ content: 'Never mind' }] });
  });
});

it('offers no "Send anyway" where the server takes no message before the answer', async () => {
  const protocol = defineProtocol({
    async *run() {
      yield { type: 'interrupt', value: 'Proceed?', blocksInput: true };
      yield { type: 'end' };
    },
  });
  const agent = TestBed.runInInjectionContext(() => streamResource({ assistantId: 'chat', apiUrl: '/chat', protocol }));
  await agent.submit({ messages: [{ role: 'user', content: 'Go' }] });
  const fixture = TestBed.createComponent(Composer);
  fixture.componentRef.setInput('agent', agent);
  const composer = await TestbedHarnessEnvironment.harnessForFixture(fixture, ComposerHarness);
  await composer.send('Never mind');
  expect(await composer.getNotices()).toEqual(['Answer the agent’s question first, then send your message.']);
  expect(fixture.nativeElement.querySelector('[data-action=send-anyway]')).toBeNull();
  expect(await composer.getValue()).toBe('Never mind');
});
