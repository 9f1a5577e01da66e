// The real server's own account of a thread, read without the library.
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Message, Run, ThreadState } from '@langchain/langgraph-sdk';
import { eventually } from './eventually';

type Values = { messages: Message[] } & Record<string, unknown>;
export type ServerRun = Run & { kwargs: Record<string, unknown> };

/** The most that a Python server gives. */
const EVERYTHING = 1000;

/** The address of the server that `*.server.spec.ts` files share. */
export function agentUrl(): string {
  const url = process.env['AGENT_URL'];
  if (!url) throw new Error('No agent server is running. Name the file *.server.spec.ts.');
  return url;
}

/** Whether that server runs the Python twins of the graphs, as under `npm run test:python`. */
export const isPython = process.env['AGENT_LANGUAGE'] === 'python';

/** For a test of what only a JS server or graph does. */
export const itOnJs = isPython ? it.skip : it;

export class AgentApi {
  /** Without `url`, talks to the shared server. */
  constructor(private readonly url?: string) {}

  /** A GET, or with a body a POST. */
  async request<T>(path: string, body?: object): Promise<T> {
    const options = body && { method: 'POST', headers: { 'content-type': 'application/json' } };
    // Not `fetch`, which may reuse an idle connection just as the server closes it.
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request((this.url ?? agentUrl()) + path, { ...options, agent: false }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body)),
    );
    const answer = await text(response);
    if (response.statusCode! >= 300) throw new Error(`${path} answered ${response.statusCode}: ${answer}`);
    return JSON.parse(answer);
  }

  state<T = Values>(threadId: string | null): Promise<ThreadState<T>> {
    return this.request(`/threads/${threadId}/state?subgraphs=true`);
  }

  async messages(threadId: string | null): Promise<Message[]> {
    return (await this.state(threadId)).values.messages ?? [];
  }

  /** Each stored message's text. */
  async texts(threadId: string | null): Promise<string[]> {
    return (await this.messages(threadId)).map(({ content }) =>
      typeof content === 'string'
        ? content
        : content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    );
  }

  /** Oldest first. */
  async runs(threadId: string | null): Promise<ServerRun[]> {
    const runs = await this.request<ServerRun[]>(`/threads/${threadId}/runs?limit=${EVERYTHING}`);
    return runs.sort((a, b) => a.created_at.localeCompare(b.created_at));
  }

  /** Every checkpoint of every branch, newest first. */
  history<T = Values>(threadId: string | null): Promise<ThreadState<T>[]> {
    return this.request(`/threads/${threadId}/history`, { limit: EVERYTHING });
  }

  /** Resolves to the thread's runs once none is pending or running. */
  settled(threadId: string | null): Promise<ServerRun[]> {
    return eventually(async () => {
      const runs = await this.runs(threadId);
      return runs.every(({ status }) => status !== 'pending' && status !== 'running') && runs;
    });
  }

  async createThread(metadata: object = {}): Promise<string> {
    return (await this.request<{ thread_id: string }>('/threads', { metadata })).thread_id;
  }

  /** Starts a run as another tab would, and resolves to its id without waiting for it. */
  async startRun(threadId: string, assistantId: string, body: object): Promise<string> {
    const run = await this.request<Run>(`/threads/${threadId}/runs`, {
      assistant_id: assistantId,
      stream_mode: ['values', 'messages-tuple', 'updates', 'custom'],
      stream_resumable: true,
      stream_subgraphs: true,
      ...body,
    });
    return run.run_id;
  }

  /** A new thread on which each prompt has been answered. */
  async seed(assistantId: string, ...prompts: string[]): Promise<string> {
    const threadId = await this.createThread();
    for (const content of prompts) {
      await this.startRun(threadId, assistantId, { input: { messages: [{ role: 'user', content }] } });
      await this.settled(threadId);
    }
    return threadId;
  }
}

export const server = new AgentApi();
