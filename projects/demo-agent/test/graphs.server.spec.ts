import { server } from '../../stream-resource/test/support/server';

const lastText = async (threadId) => (await server.texts(threadId)).at(-1);

async function run(threadId, assistantId, body) {
  await server.startRun(threadId, assistantId, body);
  await server.settled(threadId);
}

async function resume(threadId, value) {
  const [{ id }] = (await server.state(threadId)).tasks[0].interrupts;
  await run(threadId, 'chat', { command: { resume: { [id]: value } } });
}

describe('the chat graph', () => {
  it.concurrent.each([
    ['Hello', 'You said: Hello'],
    ['Show me some Markdown', '| Function | Use it for |'],
    ['Think it through', 'The ball costs **5 cents**.'],
    ['What is the weather in São Paulo?', 'It is 21 °C and sunny in São Paulo.'],
    ['Plan a trip to Rome', 'beats any taxi.\n\nHave lunch'],
    ['Say something unsafe', '(javascript:'],
  ])('answers "%s"', async (prompt, answer) => {
    const threadId = await server.seed('chat', prompt);
    expect(await lastText(threadId)).toContain(answer);
    expect((await server.messages(threadId)).at(-1).response_metadata.model_name).toBe('scripted');
  });

  const editedAction = { name: 'send_email', args: { to: 'bo@example.com', subject: 'Tea', body: '' } };
  it.concurrent.each([
    [{ type: 'approve' }, 'Sent "Lunch on Friday" to al@example.com.'],
    [{ type: 'edit', editedAction }, 'Sent "Tea" to bo@example.com.'],
    [{ type: 'reject', message: 'Not now' }, 'That did not go ahead: Not now'],
  ])('waits for a decision on an email: %j', async (decision, answer) => {
    const threadId = await server.seed('chat', 'Email al@example.com.');
    await resume(threadId, { decisions: [decision] });
    expect(await lastText(threadId)).toContain(answer);
  });

  it.concurrent('asks two questions at once', async () => {
    const threadId = await server.seed('chat', 'Book a table');
    const asked = (await server.state(threadId)).tasks.flatMap(({ interrupts }) => interrupts);
    const answers = Object.fromEntries(asked.map(({ id, value }) => [id, value.choices[0]]));
    await run(threadId, 'chat', { command: { resume: answers } });
    expect(await lastText(threadId)).toBe('Your table is booked.\n\n- Which evening? Friday\n- Where to sit? Inside');
  });

  it.concurrent('asks the browser for its time zone', async () => {
    const threadId = await server.seed('chat', 'What is my time zone?');
    await resume(threadId, 'Europe/Oslo');
    expect(await lastText(threadId)).toBe('Your browser says: Europe/Oslo');
  });

  it.concurrent('fails once, then works', async () => {
    const threadId = await server.seed('chat', 'Fail once');
    await run(threadId, 'chat', { input: null });
    expect((await server.runs(threadId)).map(({ status }) => status)).toEqual(['error', 'success']);
    expect(await lastText(threadId)).toContain('It worked this time.');
  });

  it.concurrent('regenerates a different answer', async () => {
    const threadId = await server.seed('chat', 'Hello');
    const { checkpoint } = (await server.history(threadId)).findLast(({ values }) => values.messages?.length === 1);
    await run(threadId, 'chat', { input: null, checkpoint });
    expect(await server.texts(threadId)).toEqual(['Hello', 'Take 2.\n\nYou said: Hello']);
  });
});

describe('the research graph', () => {
  it.concurrent('fills its state, and ends a second question at 100 too', async () => {
    const { values } = await server.state(await server.seed('research', 'Heat pumps', 'Tides'));
    expect(values).toMatchObject({ progress: 100, report: expect.stringMatching(/^# Tides\n/) });
    const { plan, sources, findings, messages } = values;
    expect([plan, sources, findings, messages].map(({ length }) => length)).toEqual([3, 6, 6, 4]);
  });
});
