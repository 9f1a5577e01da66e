import { readFileSync } from 'node:fs';
import * as library from 'stream-resource';
import * as protocolApi from 'stream-resource/protocol';
import {
  defineProtocol,
  type ProtocolDefinition,
  type ProtocolEvent,
  type ProtocolRun,
} from 'stream-resource/protocol';
import ts from 'typescript';
import { ask, frames, rows, stream } from '../ag-ui/script';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

const END = { type: 'end' } as const;

/** Each run yields the next list of events, one by one. */
function open(turns: ProtocolEvent[][], options = {}, more: Partial<ProtocolDefinition> = {}) {
  const runs: ProtocolRun[] = [];
  const protocol = defineProtocol({
    async *run(run) {
      yield* turns[runs.push(run) - 1] ?? [{ type: 'text', delta: 'Done' }, END];
    },
    ...more,
  });
  return { runs, agent: page().open({ assistantId: 'chat', protocol, throttle: false, ...options }) };
}

describe('the example of docs/protocols.md', () => {
  function start(...responses: object[][]) {
    const [, source] = /```ts\n(.*?)```/s.exec(readFileSync('docs/protocols.md', 'utf8'))!;
    const { outputText } = ts.transpileModule(source!, {
      compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 },
    });
    const exports = {} as { Support: new () => { agent: library.StreamResourceRef } };
    new Function('exports', 'require', outputText)(exports, (name: string) =>
      name.endsWith('/protocol') ? protocolApi : library,
    );
    const fetch = jest.fn(async (_url: string, _init: RequestInit) => stream(frames(responses.shift()!)));
    const tab = page([library.provideStreamResource({ fetch, headers: { team: 'a' } })]);
    return { fetch, agent: tab.create(() => new exports.Support()).agent };
  }
  const answer = (...tokens: string[]) => [...tokens.map((token) => ({ token })), { done: true }];

  it('chats, regenerates and edits', async () => {
    const { agent, fetch } = start(answer('Hel', 'lo'), answer('Hey'), answer('Fine'), answer('Bye'));
    await agent.submit(ask('Hi'));
    expect(rows(agent)).toEqual(['human: Hi', 'ai: Hello']);
    await agent.regenerate();
    await agent.submit(ask('And you?'));
    await agent.edit(agent.messages()[2]!, 'Goodbye');
    expect(rows(agent)).toEqual(['human: Hi', 'ai: Hey', 'human: Goodbye', 'ai: Bye']);
    await eventually(() => expect(agent.versions(agent.messages()[1]!).branches).toHaveLength(2));
    const [url, { headers, body }] = fetch.mock.lastCall!;
    expect({ url, headers, ...JSON.parse(String(body)) }).toMatchObject({
      url: '/chat',
      headers: { team: 'a' },
      history: [{ role: 'user', content: 'Hi' }, { role: 'assistant', content: 'Hey' }, { content: 'Goodbye' }],
    });
  });

  it.each([
    ['graph', [{ token: 'So' }, { error: 'Overloaded' }]],
    ['network', [{ token: 'So' }]],
  ])('tells of a %s error, and retries', async (code, events) => {
    const { agent } = start(events, answer('Again'));
    expect((await agent.submit(ask('Hi'))).error).toMatchObject({ code, retryable: true });
    expect(rows(agent)).toEqual(['human: Hi', 'ai: So (failed)']);
    await agent.retry();
    expect(rows(agent)).toEqual(['human: Hi', 'ai: Again']);
  });
});

it('needs no ids and no ends to keep text and calls in order', async () => {
  const { agent } = open([
    [
      { type: 'reasoning', delta: 'Hm' },
      { type: 'text', delta: 'Looking' },
      { type: 'tool-call', id: 'c', name: 'weather', args: '{"city":"Oslo"}' },
      { type: 'tool-result', callId: 'c', content: { degrees: 21 } },
      { type: 'text', delta: 'Warm' },
      END,
    ],
  ]);
  await agent.submit(ask('Hi'));
  expect(agent.messages().slice(1)).toMatchObject([
    { reasoning: 'Hm', text: 'Looking', tool_calls: [{ args: { city: 'Oslo' } }] },
    { text: '{"degrees":21}' },
    { text: 'Warm' },
  ]);
});

describe('an approval', () => {
  const asks: ProtocolEvent[] = [
    { type: 'tool-call', id: 'c', name: 'send', args: '{"to":"a"}' },
    { type: 'approval', id: 'i', callId: 'c', canEdit: true },
    END,
  ];

  it('comes back as a decision', async () => {
    const { agent, runs } = open([asks]);
    await agent.submit(ask('Mail'));
    await library
      .pendingApprovals(agent)()[0]!
      .decide([{ type: 'edit', editedAction: { name: 'send', args: { to: 'b' } } }]);
    const value = { approved: true, editedArgs: { to: 'b' } };
    expect(runs[1]!.answers).toMatchObject([{ id: 'i', callId: 'c', value, isCancelled: false }]);
  });

  it('is rejected by a new message', async () => {
    const { agent, runs } = open([asks]);
    await agent.submit(ask('Mail'));
    await agent.submit(ask('Never mind'));
    expect(runs[1]!.answers).toMatchObject([{ value: { approved: false }, isCancelled: true }]);
    expect(runs[1]!.messages.slice(2)).toMatchObject([{ toolCallId: 'c', isRejected: true }, { role: 'user' }]);
  });
});

it('keeps a message unsent if the protocol throws before its first event', async () => {
  const run = () => {
    throw new Error('No socket');
  };
  const { agent } = open([], {}, { run });
  expect((await agent.submit(ask('Hi'))).error?.message).toContain('No socket');
  expect(agent.unsent()).toHaveLength(1);
});

it('stops a protocol that ignores its signal, takes no more from it, and lets it tell its server', async () => {
  let goOn!: () => void;
  const fetch = jest.fn(async (_url: string) => new Response('ok'));
  const { agent } = open(
    [],
    { fetch },
    {
      async *run() {
        yield { type: 'text', delta: 'So' };
        await new Promise<void>((resolve) => (goOn = resolve));
        yield [{ type: 'text', delta: ' late' }, END];
      },
      cancel: ({ send, apiUrl, threadId }) => send({ url: `${apiUrl}/stop/${threadId}` }),
    },
  );
  const outcome = agent.submit(ask('Hi'));
  await eventually(() => agent.messages().length === 2);
  await agent.stop();
  goOn();
  expect((await outcome).status).toBe('stopped');
  await eventually(() => expect(fetch.mock.lastCall?.[0]).toBe(`/api/stop/${agent.threadId()}`));
  expect(rows(agent)).toEqual(['human: Hi', 'ai: So (stopped)']);
});
