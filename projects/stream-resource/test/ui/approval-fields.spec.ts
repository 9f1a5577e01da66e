import { TestbedHarnessEnvironment } from '@angular/cdk/testing/testbed';
import { signal } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { pendingApprovals, StreamResourceError } from 'stream-resource';
import { parseJson, writeJson } from 'stream-resource/internal';
import { ApprovalCard } from 'stream-resource/ui';
import { ApprovalHarness } from 'stream-resource/ui/testing';
import { render } from './host';

/** A chat that waits at an approval of `pay`, with its edit form open. */
async function editing(args: object, properties = {}, rest = {}) {
  const page = await render();
  const reviewConfigs = [
    { actionName: 'pay', allowedDecisions: ['approve', 'edit', 'reject'], argsSchema: { properties, ...rest } },
  ];
  await (await page.start()).interrupt({ actionRequests: [{ name: 'pay', args }], reviewConfigs });
  const press = async (action: string) => (await page.all(`sr-approval [data-action=${action}]`))[0].click();
  await press('edit');
  const box = async (name: string) => (await page.all(`[data-name=${name}] textarea`))[0] as HTMLTextAreaElement;
  return {
    ...page,
    press,
    box,
    async type(name: string, text: string) {
      Object.assign(await box(name), { value: text }).dispatchEvent(new Event('input'));
    },
    sent: async () => (await page.server.expectRun()).resume['decisions'][0].editedAction.args,
  };
}

function enter(box: HTMLElement, init = {}) {
  const event = new KeyboardEvent('keydown', { key: 'Enter', cancelable: true, ...init });
  box.dispatchEvent(event);
  return event;
}

const either = (...types: string[]) => ({ anyOf: types.map((type) => ({ type })) });

it.each([
  ['a list that may be a string', ['a'], { type: ['string', 'array'] }, '["a","c"]', ['a', 'c']],
  ['a string that may be a list', 'a', either('array', 'string'), '[b]', '[b]'],
  ['a string that may be a number', '007', { type: ['integer', 'string'] }, '8', '8'],
  ['a number that may be a string', 7, either('string', 'integer'), '8', 8],
  ['leading zeros where a string is allowed', 7, either('integer', 'string'), '008', '008'],
  [
    '22 digits where a string is allowed',
    7,
    either('integer', 'string'),
    '1'.padEnd(21, '0') + '1',
    '1000000000000000000001',
  ],
  ['a number of no schema', 7, {}, ' 6.02e23 ', 6.02e23],
  ['text with CRLF', 'a\r\nb\r\n', {}, 'a\nnew\nc\n', 'a\r\nnew\r\nc\r\n'],
  ['text with mixed line ends', 'a\r\nb\nc\r\nd', {}, 'b\nc\ne', 'b\nc\r\ne'],
  ['a price in cents', 1, { type: 'number', multipleOf: 0.01 }, '19.99', 19.99],
  ['a value at its bounds', 1, { type: 'number', minimum: 5, maximum: 5 }, '5', 5],
  ["text with a pattern in Python's syntax", 'a', { type: 'string', pattern: '(?i)^b$' }, 'B', 'B'],
])('an edit of %s changes only what the user changed', async (_, value, schema, typed, expected) => {
  const { type, press, sent } = await editing({ value, note: 'x\r\ny', none: null }, { value: schema });
  await type('value', typed);
  await press('confirm');
  expect(await sent()).toEqual({ value: expected, note: 'x\r\ny', none: null });
});

it.each([
  [{ type: 'integer' }, '1000000000000000000001', 'A number here has too many digits to be sent exactly.'],
  [{ type: 'number' }, '0.1234567890123456789', 'A number here has too many digits to be sent exactly.'],
  [{ type: 'array' }, '["a", 1000000000000000000001]', 'A number here has too many digits to be sent exactly.'],
  [{ type: 'number' }, '0x10', 'Enter a number.'],
  [{ type: 'number', exclusiveMinimum: 0 }, '-50', 'Enter more than 0.'],
  [{ type: 'number', exclusiveMaximum: 9 }, '9', 'Enter less than 9.'],
  [{ anyOf: [{ type: 'integer', minimum: 1 }, { type: 'null' }] }, '0', 'Enter 1 or more.'],
  [{ $ref: '#/$defs/Percent' }, '101', 'Enter 100 or less.'],
  [{ type: 'number', multipleOf: 0.01 }, '-1.005', 'Enter a multiple of 0.01.'],
  [{ type: 'string', minLength: 2 }, '😀', 'Enter at least 2 characters.'],
  [{ type: 'string', maxLength: 2 }, 'abc', 'Enter at most 2 characters.'],
  [{ type: 'string', pattern: '^\\S+@\\S+$' }, 'ada', 'This does not have the expected format.'],
  [{ type: 'array', minItems: 1 }, '[]', 'The list needs 1 or more items.'],
  [{ type: 'array', maxItems: 1 }, '[1, 2]', 'The list can have 1 or fewer items.'],
  [{ type: 'array' }, '{}', 'This is not one of the values that are allowed here.'],
  [
    { type: 'array', items: { properties: { off: { $ref: '#/$defs/Percent' } } } },
    '[{}, {"off": 200}]',
    '2: off: Enter 100 or less.',
  ],
  [{ type: 'object', required: ['city'] }, '{}', 'city: This is required.'],
])('a field of %j refuses %s', async (value, typed, problem) => {
  const $defs = { Percent: { type: 'number', maximum: 100 } };
  const { type, press, texts, server } = await editing({}, { value }, { $defs });
  await type('value', typed);
  await press('confirm');
  expect(await texts('.sr-problem')).toEqual([problem]);
  await server.expectNoRun();
});

it("shows and sends the server's own digits of an id that the user leaves alone", async () => {
  const args = (euros: number) => `{"order":1541815603606036481,"lines":[1541815603606036483],"euros":${euros}}`;
  const value = parseJson(`{"actionRequests":[{"name":"pay","args":${args(62)}}]}`);
  const resumeAll = jest.fn().mockResolvedValue({ status: 'success' });
  const fixture = TestBed.createComponent(ApprovalCard);
  fixture.componentRef.setInput(
    'approval',
    pendingApprovals({ interrupts: signal([{ id: 'i', value }]), resumeAll })()[0],
  );
  const card = await TestbedHarnessEnvironment.harnessForFixture(fixture, ApprovalHarness);
  expect(await card.getText()).toMatch(/1541815603606036481.*1541815603606036483/s);
  await card.edit({ euros: '5' });
  expect(writeJson(resumeAll.mock.calls[0][0].i.decisions[0].editedAction.args)).toBe(args(5));
});

it("gives the schema's type to a value that the model wrote in another", async () => {
  const properties = { order: { type: 'string' }, euros: { type: 'number' } };
  const { type, press, sent } = await editing({ order: 1002, euros: '62', to: 'ada' }, properties);
  await type('to', 'bob');
  await press('confirm');
  expect(await sent()).toEqual({ order: '1002', euros: 62, to: 'bob' });
});

it('lets a string become a list where the schema allows both', async () => {
  const { type, press, sent, all } = await editing({ to: 'a' }, { to: either('string', 'array') });
  (await all('[type=checkbox]'))[0].click();
  await type('to', '["a", "b"]');
  await press('confirm');
  expect(await sent()).toEqual({ to: ['a', 'b'] });
});

it('keeps what was typed over a look at another thread', async () => {
  const { agent, type, open, box } = await editing({ euros: 62 });
  const threadId = agent.threadId();
  await type('euros', '5');
  await open({});
  agent.switchThread(threadId);
  expect((await box('euros')).value).toBe('5');
});

it("does not show one user's edit to the next, in a thread that both may open", async () => {
  const { agent, user, type, press, box, all } = await editing({ euros: 62 });
  const threadId = agent.threadId();
  await type('euros', '5');
  user.set('bob');
  agent.switchThread(threadId);
  expect(await all('sr-approval textarea')).toEqual([]);
  await press('edit');
  expect((await box('euros')).value).toBe('62');
});

describe('Enter', () => {
  afterEach(() => delete window.matchMedia);
  const onPhone = () => (window.matchMedia = (query) => ({ matches: query === '(pointer: coarse)' }) as never);

  it.each(['a desktop', 'a phone'])('submits a one-line field on %s', async (device) => {
    if (device === 'a phone') onPhone();
    const { type, box, sent } = await editing({ to: 'ada@example.com' });
    await type('to', 'bob@example.com');
    expect(enter(await box('to')).defaultPrevented).toBe(true);
    expect(await sent()).toEqual({ to: 'bob@example.com' });
  });

  it('sends no short message that is half written', async () => {
    const { type, box, server } = await editing({ body: 'See you at 5.', note: '' });
    await type('body', 'Dear Ada');
    await type('note', 'Dear Ada,');
    for (const name of ['body', 'note']) expect(enter(await box(name)).defaultPrevented).toBe(false);
    await server.expectNoRun();
  });

  it('starts a new line in prose and in JSON, and with Shift', async () => {
    const { box, server } = await editing({ to: 'ada', body: 'Dear Ada,\nhello', long: 'word '.repeat(30), list: [1] });
    for (const name of ['body', 'long', 'list']) expect(enter(await box(name)).defaultPrevented).toBe(false);
    expect(enter(await box('to'), { shiftKey: true }).defaultPrevented).toBe(false);
    await server.expectNoRun();
  });

  it('approves nothing while it is still held down, or ends a composition', async () => {
    const { box, server } = await editing({ to: 'ada' });
    enter(await box('to'), { repeat: true });
    enter(await box('to'), { isComposing: true });
    await server.expectNoRun();
  });

  it('starts a new line in a message on a phone', async () => {
    onPhone();
    const { chat, all, server } = await render();
    await (await chat.getComposer()).setValue('Hello');
    const [box] = await all('sr-composer textarea');
    expect(enter(box).defaultPrevented).toBe(false);
    await server.expectNoRun();
    enter(box, { ctrlKey: true });
    expect((await server.expectRun()).input).toMatchObject({ messages: [{ content: 'Hello' }] });
  });
});

describe('an edit that fails to send', () => {
  async function failed() {
    const page = await editing({ euros: 62 });
    await page.type('euros', '5');
    page.server.failNext('stream');
    await page.press('confirm');
    await page.server.settle();
    return page;
  }

  it('is back in its form, marked as not sent, and goes when the form is sent again', async () => {
    const { box, texts, press, sent } = await failed();
    expect((await box('euros')).value).toBe('5');
    expect(await texts('sr-approval .sr-problem')).toEqual(['Not sent']);
    await press('confirm');
    expect(await sent()).toEqual({ euros: 5 });
  });

  it('does not go with the Retry of a reload that failed too', async () => {
    const { agent, press, all, server } = await failed();
    await press('back');
    server.failNext('getState', new StreamResourceError('auth', 'Expired', { status: 401 }));
    await agent.reload();
    (await all('[data-action=retry]'))[0].click();
    await server.expectNoRun();
    expect(agent.error()).toBeUndefined();
  });

  it('cannot be sent from behind a card that shows other arguments', async () => {
    const { texts, press, all, server } = await failed();
    await press('back');
    expect(await texts('sr-approval dd')).toEqual(['62']);
    expect(await all('sr-notices [role=alert]')).toHaveLength(1);
    expect(await all('[data-action=retry]')).toEqual([]);
    await press('approve');
    expect((await server.expectRun()).resume).toEqual({ decisions: [{ type: 'approve' }] });
  });
});
