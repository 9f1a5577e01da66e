import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HumanMessage } from '@langchain/core/messages';
import { Client } from '@langchain/langgraph-sdk';
import {
  FetchStreamTransport,
  type FetchStreamTransportOptions,
  type JoinRequest,
  type RunInfo,
  type RunRequest,
  type SearchRequest,
  type StreamEvent,
  streamResource,
  type StreamTransport,
  type ThreadInfo,
  type ThreadRequest,
  type ThreadState,
} from 'stream-resource';
import {
  SdkStreamTransport,
  type SdkStreamTransportOptions,
  toLangChainMessage,
  toLangChainMessages,
} from 'stream-resource/langchain';
import { threadsResource } from 'stream-resource/threads';
import { apiUrl, create, request, say, start, texts, until } from './support';

const client = new Client({ apiUrl, apiKey: null });

/** The least that a transport can be. */
class Canned implements StreamTransport {
  async *stream({ body, onOpen }: RunRequest): AsyncIterable<StreamEvent> {
    onOpen();
    const messages = [...(body.input?.['messages'] as object[]), { type: 'ai', id: 'a', content: 'Canned' }];
    yield { event: 'values', data: { messages } };
  }
}

/** Every member of the release, each of which knows only the fields that its request had then. */
class Complete implements StreamTransport {
  readonly #http = new FetchStreamTransport({ apiUrl });

  stream = ({ threadId, signal, body, onOpen }: RunRequest) => this.#http.stream({ threadId, signal, body, onOpen });
  joinStream = ({ threadId, signal, runId, lastEventId, onOpen }: JoinRequest) =>
    this.#http.joinStream({ threadId, signal, runId, lastEventId, onOpen });
  createThread = ({ threadId, metadata }: ThreadRequest & { metadata: object }) =>
    request('POST', '/threads', { thread_id: threadId, metadata, if_exists: 'do_nothing' });
  getState = (asked: ThreadRequest & { checkpointId?: string; namespace?: string }): Promise<ThreadState> =>
    this.#http.getState(asked);
  getHistory = (asked: ThreadRequest & { limit: number; before?: string; metadata?: Record<string, unknown> }) =>
    this.#http.getHistory(asked);
  listRuns = (asked: ThreadRequest & { limit: number; status?: 'pending' | 'running' | 'interrupted' }) =>
    this.#http.listRuns(asked);
  getRun = ({ threadId, runId }: ThreadRequest & { runId: string }) =>
    request<RunInfo>('GET', `/threads/${threadId}/runs/${runId}`);
  cancelRun = (asked: ThreadRequest & { runId: string; action: 'interrupt' | 'rollback' }) =>
    this.#http.cancelRun(asked);
  updateState = ({ threadId, values }: ThreadRequest & { values: object | null }) =>
    request('POST', `/threads/${threadId}/state`, { values });
  getGraph = async () => ({ edges: [] });
  searchThreads = ({ metadata, limit, offset }: SearchRequest) =>
    request<ThreadInfo[]>('POST', '/threads/search', { metadata, limit, offset });
  updateThread = ({ threadId, metadata }: ThreadRequest & { metadata: object }) =>
    request('PATCH', `/threads/${threadId}`, { metadata });
  deleteThread = ({ threadId }: ThreadRequest) => client.threads.delete(threadId);
}

test('a transport with nothing but stream()', async () => {
  start();
  const agent = create(() => streamResource({ assistantId: 'any', transport: new Canned() }));
  assert.equal((await agent.submit(say('go'))).status, 'success');
  assert.deepEqual(texts(agent), ['go', 'Canned']);
});

test('a transport with every member', async () => {
  start();
  const shared = { assistantId: 'takes', transport: new Complete() };
  const metadata = { app: 'own transport' };
  const agent = create(() => streamResource({ ...shared, threadMetadata: metadata }));
  await agent.submit(say('go'));
  await agent.regenerate();
  await agent.updateState(say('noted'));
  assert.deepEqual([texts(agent), agent.error()], [['go', 'Take 2: go', 'noted'], undefined]);
  const list = create(() => threadsResource({ ...shared, metadata }));
  await until(() => assert.equal(list.threads()[0]?.title, 'go'));
});

test('a subclass of FetchStreamTransport', async () => {
  const assistants: string[] = [];
  class Logging extends FetchStreamTransport {
    override stream(run: RunRequest) {
      assistants.push(run.body.assistant_id);
      return super.stream(run);
    }
  }
  const options: FetchStreamTransportOptions = { apiUrl, headers: { 'x-team': 'blue' }, fetch, idleMs: 20_000 };
  start();
  const agent = create(() => streamResource({ assistantId: 'echo', transport: new Logging(options) }));
  await agent.submit(say('go'));
  assert.deepEqual([texts(agent), assistants], [['go', 'You said: go'], ['echo']]);
});

test("LangChain's client and messages", async () => {
  const options: SdkStreamTransportOptions = { idleMs: 20_000, maxEventBytes: 1e6 };
  start();
  const transport = new SdkStreamTransport(client, options);
  const agent = create(() => streamResource({ assistantId: 'echo', transport }));
  await agent.submit({ messages: [new HumanMessage('go')] });
  assert.ok(toLangChainMessage(agent.messages()[0]!) instanceof HumanMessage);
  assert.equal(toLangChainMessages(agent.messages())[1]?.text, 'You said: go');
});
