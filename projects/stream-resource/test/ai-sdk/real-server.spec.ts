// What only the AI SDK does, on a real `ai` server. test/protocols has what all protocols share.
import { pendingApprovals, type StreamResourceOptions } from 'stream-resource';
import { aiSdk } from 'stream-resource/ai-sdk';
import { startAgUiServer } from '../../../../tools/servers/ag-ui-server.mjs';
import { installLocks } from '../ag-ui/locks';
import { ask, MemoryStorage, rows } from '../ag-ui/script';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

const DAYS = Array.from({ length: 20 }, (_, day) => `Day ${day + 1}.`);

let server: Awaited<ReturnType<typeof startAgUiServer>>;
let storage: MemoryStorage;
beforeAll(async () => (server = await startAgUiServer('')));
afterAll(() => server.stop());
beforeEach(() => (storage = new MemoryStorage()));

function open(route: string, options: Partial<StreamResourceOptions> = {}) {
  const tab = page();
  const apiUrl = `${server.url}/ai-sdk/${route}`;
  return { tab, agent: tab.open({ assistantId: 'chat', apiUrl, protocol: aiSdk({ storage }), ...options }) };
}

const lastText = ({ messages }: { messages(): { text: string }[] }) => messages().at(-1)?.text ?? '';

it('sends a file, and shows sources, files and metadata', async () => {
  const { agent } = open('chat');
  await agent.submit(ask('With sources'));
  expect(agent.messages()[1]).toMatchObject({
    content: [
      { text: 'Here is a map.', annotations: [{ url: 'https://example.com/oslo', title: 'Oslo' }] },
      { type: 'image', data: 'AAAA', mimeType: 'image/png' },
    ],
    response_metadata: { tokens: 5 },
  });
  await agent.submit(ask([{ type: 'file', data: 'AAAA', mimeType: 'application/pdf', filename: 'a.pdf' }]));
  expect(lastText(agent)).toBe('I got application/pdf named a.pdf.');
});

it('answers a message that is typed over an approval, and runs no tool', async () => {
  const { agent } = open('chat');
  await agent.submit(ask('Email bob@example.com'));
  await agent.submit(ask('Never mind'));
  expect(lastText(agent)).toBe('You said: Never mind');
  expect(agent.toolCalls()).toMatchObject([{ status: 'error' }]);
});

it('takes a server tool, a browser tool and an approval in one step', async () => {
  const { agent } = open('chat', { browserTools: { get_time_zone: () => 'CET' } });
  await agent.submit(ask('My time zone, the weather, and email bob@example.com'));
  await eventually(() => !agent.isLoading() && agent.interrupts().length === 1);
  expect((await pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }])).status).toBe('success');
  expect(agent.toolCalls().map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  expect(lastText(agent)).toMatch(/CET.*sunny.*Sent/);
  expect((await agent.submit(ask('Thanks'))).status).toBe('success');
});

describe('on a server that offers rejoining', () => {
  it('goes on after a broken connection, and doubles no word', async () => {
    const cut = new AbortController();
    const fetch = (url: string, init: RequestInit) =>
      globalThis.fetch(url, init.method === 'POST' ? { ...init, signal: cut.signal } : init);
    const { agent } = open('resumable', { fetch });
    const outcome = agent.submit(ask('A story'));
    await eventually(() => lastText(agent).includes('Day 2.'));
    cut.abort();
    expect((await outcome).status).toBe('success');
    expect(agent.messages()).toHaveLength(2);
    expect(lastText(agent).match(/Day \d+\./g)).toEqual(DAYS);
  });

  it('goes on after a reload', async () => {
    const first = open('resumable');
    void first.agent.submit(ask('A story'));
    await eventually(() => lastText(first.agent).includes('Day 2.'));
    const threadId = first.agent.threadId();
    first.tab.close();
    const { agent } = open('resumable', { threadId });
    await eventually(() => agent.messages().at(-1)?.delivery === 'streaming');
    await eventually(() => !agent.isLoading());
    expect(lastText(agent).match(/Day \d+\./g)).toEqual(DAYS);
    expect(agent.versions(agent.messages()[1]!).branches.length).toBeLessThan(2);
  });

  it('leaves alone a run that another tab is reading, or that the user has stopped', async () => {
    const locks = installLocks();
    const { agent } = open('resumable');
    void agent.submit(ask('A story'));
    await eventually(() => lastText(agent).includes('Day 1.'));
    const fetch = jest.fn();
    for (const before of [() => undefined, () => agent.stop()]) {
      await before();
      const other = open('resumable', { threadId: agent.threadId(), fetch }).agent;
      await eventually(() => !other.isLoading() && rows(other)[0] === 'human: A story');
    }
    locks.remove();
    expect(fetch).not.toHaveBeenCalled();
  });
});
