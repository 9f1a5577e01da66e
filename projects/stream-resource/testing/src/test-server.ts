import type {
  JoinRequest,
  JsonRequest,
  RunInfo,
  RunRequest,
  SearchRequest,
  StreamEvent,
  StreamResourceError,
  StreamTransport,
  ThreadInfo,
  ThreadRequest,
  ThreadState,
} from 'stream-resource';
import { Catalog } from './catalog';
import { contains, notFound } from './matching';
import { TestRunRecord } from './run-record';
import { idOf, overTheWire, ThreadRecord, type Values } from './stored-thread';

type RequestOf<Member extends keyof StreamTransport> = Parameters<Required<StreamTransport>[Member]>[0];

/** A LangGraph server in memory, whose graphs are played by the test. */
export class TestServer implements Required<StreamTransport> {
  /** The least recently updated first. */
  readonly threads = new Map<string, ThreadRecord>();
  readonly runs: TestRunRecord[] = [];
  readonly catalog = new Catalog();
  /** Failures that wait for their request. */
  readonly failures: { member: keyof StreamTransport; error: StreamResourceError }[] = [];

  /** @param onRequest Is told of each request as it arrives. */
  constructor(
    private readonly messagesKey: string,
    private readonly onRequest: () => void,
  ) {}

  addThread(id: string, metadata: Values): ThreadRecord {
    const thread: ThreadRecord = new ThreadRecord(id, overTheWire(metadata), this.messagesKey, () => {
      if (this.threads.delete(id)) this.threads.set(id, thread);
    });
    this.threads.set(id, thread);
    return thread;
  }

  startElsewhere(threadId: string, input: Values | null): TestRunRecord {
    const thread = this.#thread({ threadId });
    const run = new TestRunRecord(thread, {
      assistant_id: String(thread.metadata['graph_id'] ?? thread.metadata['assistant_id'] ?? ''),
      input: overTheWire(input),
      config: {},
      metadata: {},
      multitask_strategy: 'enqueue',
      stream_mode: ['values', 'messages-tuple', 'updates', 'custom'],
      stream_subgraphs: true,
      stream_resumable: true,
      on_disconnect: 'continue',
    });
    this.runs.push(run);
    return run;
  }

  async *stream(request: RunRequest): AsyncGenerator<StreamEvent> {
    this.#admit('stream');
    const run = new TestRunRecord(this.#thread(request), overTheWire(request.body));
    this.runs.push(run);
    request.onOpen(run.id);
    yield* run.read('-1', request.signal);
  }

  async *joinStream(request: JoinRequest): AsyncGenerator<StreamEvent> {
    this.#admit('joinStream');
    const run = this.#run(request);
    request.onOpen();
    yield* run.read(request.lastEventId, request.signal);
  }

  createThread({ threadId, metadata }: RequestOf<'createThread'>): Promise<unknown> {
    return this.#answer('createThread', () => (this.threads.get(threadId) ?? this.addThread(threadId, metadata)).info);
  }

  getState(request: RequestOf<'getState'>): Promise<ThreadState> {
    const empty = { values: {}, next: [], tasks: [], checkpoint: null } as unknown as ThreadState;
    return this.#answer(
      'getState',
      () => (!request.namespace && this.#thread(request).at(request.checkpointId)) || empty,
    );
  }

  getHistory(request: RequestOf<'getHistory'>): Promise<ThreadState[]> {
    return this.#answer('getHistory', () => {
      const all = [...this.#thread(request).checkpoints].reverse();
      return all
        .slice(all.findIndex((state) => idOf(state) === request.before) + 1)
        .filter(({ metadata }) => contains(metadata, request.metadata ?? {}))
        .slice(0, request.limit);
    });
  }

  listRuns(request: RequestOf<'listRuns'>): Promise<RunInfo[]> {
    return this.#answer('listRuns', () => {
      const thread = this.#thread(request);
      const runs = this.runs.filter((run) => run.thread === thread && run.status === (request.status ?? run.status));
      return runs.slice(0, request.limit).map(({ info }) => info);
    });
  }

  getRun(request: RequestOf<'getRun'>): Promise<RunInfo> {
    return this.#answer('getRun', () => this.#run(request).info);
  }

  cancelRun(request: RequestOf<'cancelRun'>): Promise<unknown> {
    return this.#answer('cancelRun', () => this.#run(request).cancel(request.action));
  }

  updateState(request: RequestOf<'updateState'>): Promise<unknown> {
    return this.#answer('updateState', () => {
      const thread = this.#thread(request);
      const parent = thread.at(request.checkpointId);
      const state = thread.commit(parent, request.values ?? {}, { source: 'update' });
      // A write answers no question, unless it stands in for the node that asked.
      if (parent && !request.asNode) Object.assign(state, { next: parent.next, tasks: parent.tasks });
      thread.touch();
      return { checkpoint: state.checkpoint };
    });
  }

  getGraph(): Promise<{ edges: [] }> {
    return this.#answer('getGraph', () => ({ edges: [] }));
  }

  searchThreads({ metadata, status, ids, offset, limit }: SearchRequest): Promise<ThreadInfo[]> {
    return this.#answer('searchThreads', () => {
      return [...this.threads.values()]
        .filter((thread) => contains(thread, overTheWire({ metadata, status })) && ids?.includes(thread.id) !== false)
        .reverse()
        .slice(offset, offset + limit)
        .map(({ info }) => info);
    });
  }

  updateThread(request: RequestOf<'updateThread'>): Promise<unknown> {
    return this.#answer('updateThread', () => {
      const thread = this.#thread(request);
      thread.metadata = { ...thread.metadata, ...overTheWire(request.metadata) };
      thread.touch();
    });
  }

  deleteThread(request: ThreadRequest): Promise<unknown> {
    return this.#answer('deleteThread', () => {
      const thread = this.#thread(request);
      this.threads.delete(thread.id);
      for (const run of this.runs) if (run.thread === thread) run.cancel('interrupt');
    });
  }

  requestJson(request: JsonRequest): Promise<unknown> {
    return this.#answer('requestJson', () => this.catalog.answer(request));
  }

  async #answer<Result>(member: keyof StreamTransport, work: () => Result): Promise<Result> {
    this.#admit(member);
    return overTheWire(work());
  }

  #admit(member: keyof StreamTransport): void {
    this.onRequest();
    const at = this.failures.findIndex((failure) => failure.member === member);
    if (at >= 0) throw this.failures.splice(at, 1)[0]!.error;
  }

  #thread({ threadId }: Pick<ThreadRequest, 'threadId'>): ThreadRecord {
    return this.threads.get(threadId) ?? notFound(`thread "${threadId}"`);
  }

  #run(request: ThreadRequest & { runId: string }): TestRunRecord {
    const thread = this.#thread(request);
    return this.runs.find((run) => run.id === request.runId && run.thread === thread) ?? notFound('such run');
  }
}
