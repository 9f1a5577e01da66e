import { type } from 'arktype';
import { provideStreamResource } from 'stream-resource';
import * as v from 'valibot';
import { z } from 'zod';
import { FakeTransport, say, snapshot, token } from '../basics/fake-transport';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

const messages = [{ type: 'human', id: 'h1', content: 'Hi' }];

/** `plan` and `count` have defaults, `owner` has none, and `messages` has a type that JSON Schema cannot express. */
const SCHEMAS = {
  Zod: z.object({
    messages: z.array(z.custom(() => true)),
    plan: z.array(z.object({ title: z.string() })).default(() => []),
    count: z.number().default(0),
    owner: z.string(),
  }),
  Valibot: v.object({
    messages: v.array(v.custom(() => true)),
    plan: v.optional(v.array(v.object({ title: v.string() })), () => []),
    count: v.optional(v.number(), 0),
    owner: v.string(),
  }),
  ArkType: type({
    messages: type('unknown[]').narrow(() => true),
    plan: type({ title: 'string' })
      .array()
      .default(() => []),
    count: 'number = 0',
    owner: 'string',
  }),
};

function open(schema, options = {}) {
  const transport = new FakeTransport();
  return { transport, agent: page().open({ assistantId: 'agent', transport, throttle: false, schema, ...options }) };
}

describe.each(Object.entries(SCHEMAS))('a schema of %s', (_, schema) => {
  it('supplies defaults under the initial values', () => {
    const { agent } = open(schema, { initialValues: { owner: 'ada', count: 7 } });
    expect(agent.value()).toEqual({ messages: [], plan: [], count: 7, owner: 'ada' });
  });

  it('supplies the defaults that it has when another field has none', () => {
    const { agent } = open(schema);
    expect(agent.value()).toEqual({ messages: [], plan: [], count: 0 });
    expect(agent.error()).toBeUndefined();
  });

  it('keeps defaults under a state that lacks them, and keys that it does not know', async () => {
    const { agent, transport } = open(schema, { initialValues: { owner: '' } });
    const outcome = agent.submit(say('Hi'));
    await transport.send(snapshot({ messages, owner: 'ada', extra: 1 }), null);
    await outcome;
    expect(agent.value()).toMatchObject({ plan: [], count: 0, owner: 'ada', extra: 1 });
    expect(agent.status()).toBe('resolved');
  });

  it('names the path of a mismatch, shows the state all the same, and clears with a state that matches', async () => {
    const { agent, transport } = open(schema);
    const outcome = agent.submit(say('Hi'));
    await transport.send(snapshot({ messages, owner: 'ada', plan: [{ title: 'a' }, { title: 2 }] }), token('Hello'));
    expect(agent.error()).toMatchObject({ code: 'protocol', message: expect.stringContaining('plan.1.title') });
    expect(agent.messages().map(({ text }) => text)).toEqual(['Hi', 'Hello']);
    expect(agent.value()).toMatchObject({ plan: [{ title: 'a' }, { title: 2 }] });

    await transport.send(snapshot({ messages, owner: 'ada' }), null);
    expect((await outcome).status).toBe('success');
    expect(agent.error()).toBeUndefined();
  });
});

describe('schema', () => {
  it('runs for each snapshot and for no token', async () => {
    const check = jest.fn(() => true);
    const { agent, transport } = open(z.looseObject({}).refine(check));
    void agent.submit(say('Hi'));
    await transport.send(snapshot({ messages }));
    check.mockClear();
    await transport.send(token('a'), token('b'), token('c'));
    expect(agent.messages()[1].text).toBe('abc');
    expect(check).not.toHaveBeenCalled();
    await transport.send(snapshot({ messages, count: 1 }));
    expect(check).toHaveBeenCalledTimes(1);
  });

  it('gives the defaults and the verdict of an asynchronous schema when they come', async () => {
    const schema = z.object({ count: z.number().default(0) }).refine(async ({ count }) => count < 5, 'too many');
    const { agent, transport } = open(schema);
    await eventually(() => expect(agent.value()).toEqual({ messages: [], count: 0 }));
    void agent.submit(say('Hi'));
    await transport.send(snapshot({ messages, count: 9 }), null);
    await eventually(() => expect(agent.error()?.message).toContain('its root: too many'));
    await eventually(() => agent.status() === 'error');
  });

  it('ignores a late verdict on an older state', async () => {
    const verdicts = new Map();
    const validate = ({ count }) => new Promise((resolve) => verdicts.set(count, resolve));
    const { agent, transport } = open({ '~standard': { validate } });
    void agent.submit(say('Hi'));
    await transport.send(snapshot({ messages, count: 1 }), snapshot({ messages, count: 2 }));
    verdicts.get(2)({ issues: [{ message: 'newer' }] });
    verdicts.get(1)({ issues: [{ message: 'older' }] });
    await eventually(() => !!agent.error());
    expect(agent.error().message).toContain('newer');
  });

  it.each([
    ['throws', () => JSON.parse('{')],
    ['rejects', async () => JSON.parse('{')],
  ])('reports a schema that %s, and lets the run finish', async (_, validate) => {
    const { agent, transport } = open({ '~standard': { validate } });
    const outcome = agent.submit(say('Hi'));
    await transport.send(snapshot({ messages }), null);
    expect((await outcome).status).toBe('success');
    await eventually(() => expect(agent.error()?.message).toMatch(/schema.*JSON/));
  });

  it('leaves a mismatch behind with its thread', async () => {
    const { agent, transport } = open(SCHEMAS.Zod);
    const outcome = agent.submit(say('Hi'));
    await transport.send(snapshot({ messages }), null);
    await outcome;
    expect(agent.error()?.message).toContain('owner');
    agent.switchThread(null);
    expect(agent.error()).toBeUndefined();
  });

  it('finds no fault with a thread that has no state yet', async () => {
    const getState = async () => ({ values: {}, next: [], tasks: [], checkpoint: null });
    const transport = Object.assign(new FakeTransport(), { getState });
    const { agent } = open(SCHEMAS.Zod, { transport, threadId: 'empty' });
    await eventually(() => !agent.isLoading());
    expect(agent.error()).toBeUndefined();
  });

  it('may come from the provider', () => {
    const schema = z.object({ count: z.number().default(3) });
    const app = page([provideStreamResource({ assistants: { counter: { schema } } })]);
    expect(app.open({ assistantId: 'counter' }).value()).toEqual({ messages: [], count: 3 });
  });
});
