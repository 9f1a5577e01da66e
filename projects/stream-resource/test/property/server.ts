import { type Checkpoint, Graph, type GraphRun, isPython, type WireEvent } from './graph';
import type { Random, Scenario } from './scenario';

/** The server's end of a streamed response. */
export interface Socket {
  write(text: string): void;
  end(): void;
  readonly isOpen: boolean;
}

export interface Reply {
  status: number;
  json?: unknown;
  runId?: string;
  stream?(socket: Socket): void;
}

export interface Run extends GraphRun {
  body: GraphRun['body'] & { multitask_strategy: string; metadata: Record<string, string>; config: object };
  status: string;
  /** `before` is the head that a rollback returns to. */
  before?: Checkpoint;
  hasStoredInput?: boolean;
  isRolledBack?: boolean;
  /** A join took an id of the first attempt for one of the second, and so skipped the event that tells of it. */
  hidRestart?: boolean;
  log: { id: string; frame: string }[];
  customEvents: unknown[];
  sockets: Socket[];
  timer?: ReturnType<typeof setTimeout>;
}

const EVENT_MS = 10;
const START_MS = 25;
const HEARTBEAT_MS = 400;

export const isActive = ({ status }: Run) => status === 'pending' || status === 'running';

/** A LangGraph server in memory, with the habits of one dialect. */
export class Server {
  readonly graph: Graph;
  readonly threads = new Map<string, GraphRun['thread']>();
  readonly runs: Run[] = [];

  constructor(
    private readonly scenario: Scenario,
    private readonly random: Random,
    private readonly trace: (line: string) => void,
  ) {
    this.graph = new Graph(scenario, random);
  }

  handle(method: string, url: URL, body: Run['body'] & { thread_id: string }, lastEventId?: string): Reply {
    const [, , threadId, kind, runId, verb] = url.pathname.split('/');
    if (!threadId) {
      if (!this.threads.has(body.thread_id)) this.threads.set(body.thread_id, { id: body.thread_id });
      return { status: 200, json: {} };
    }
    const thread = this.threads.get(threadId);
    if (!thread) return { status: runId === 'stream' ? 500 : 404 };
    if (kind === 'state') return { status: 200, json: this.stateOf(threadId) };
    if (runId === 'stream') return this.create(thread, body);
    const runs = this.runs.filter((run) => run.thread === thread && !run.isRolledBack);
    if (!runId) {
      const status = url.searchParams.get('status');
      const listed = runs.filter((run) => !status || run.status === status).map((run) => this.describe(run));
      return { status: 200, json: this.scenario.dialect === 'aegra' ? listed.reverse() : listed };
    }
    const run = runs.find(({ id }) => id === runId);
    if (!run) return { status: 404 };
    if (method === 'GET' && !verb) return { status: 200, json: this.describe(run) };
    if (verb === 'stream') return { status: 200, stream: (socket) => this.join(run, socket, lastEventId) };
    if (!isActive(run)) return { status: isPython(this.scenario.dialect) ? 409 : 404 };
    this.cancel(run, url.searchParams.get('action')!);
    return { status: 202 };
  }

  /** The state shows what the finished tasks of an unfinished step wrote. */
  stateOf(threadId: string) {
    const head = this.threads.get(threadId)?.head;
    const tasks = head?.tasks ?? [];
    const written = tasks.flatMap(({ result }) => result?.messages ?? []);
    return {
      values: head ? { ...head.values, messages: [...head.values.messages, ...written] } : {},
      next: tasks.filter(({ result }) => !result).map(({ name }) => name),
      tasks: tasks.map(({ id, name, interrupts, error = null, result = null }) => ({
        id,
        name,
        interrupts,
        error,
        result,
      })),
      metadata: { run_id: head?.runId },
      checkpoint: head || this.scenario.dialect === 'aegra' ? { checkpoint_id: head?.id ?? null } : null,
    };
  }

  /** Every run that was going begins again, with ids from 0. The caller breaks the connections. */
  restart(): void {
    for (const run of this.runs.filter(({ status }) => status === 'running')) {
      clearTimeout(run.timer);
      Object.assign(run, { attempt: run.attempt + 1, log: [], sockets: [] });
      this.execute(run);
    }
  }

  private create(thread: GraphRun['thread'], body: Run['body']): Reply {
    const { dialect } = this.scenario;
    const strategy = dialect === 'aegra' ? 'enqueue' : body.multitask_strategy;
    const rivals = this.runs.filter((run) => run.thread === thread && isActive(run));
    if (rivals.length && strategy === 'reject') return { status: dialect === 'python' ? 409 : 422 };
    if (strategy !== 'enqueue') for (const rival of rivals.reverse()) this.cancel(rival, strategy);
    const id = `run-${String(this.runs.length).padStart(2, '0')}`;
    const run: Run = { id, attempt: 1, thread, body, status: 'pending', log: [], customEvents: [], sockets: [] };
    this.runs.push(run);
    this.schedule(run);
    return { status: 200, runId: id, stream: (socket) => this.join(run, socket, '-1') };
  }

  private schedule(run: Run): void {
    run.timer = setTimeout(() => {
      const first = this.runs.find((other) => other.thread === run.thread && isActive(other));
      if (first !== run && this.scenario.dialect !== 'aegra') return this.schedule(run);
      Object.assign(run, { status: 'running', before: run.thread.head });
      this.execute(run);
    }, START_MS);
  }

  private execute(run: Run): void {
    const events = this.graph.execute(run);
    const step = () => {
      const next = events.next();
      run.hasStoredInput ||= run.thread.head?.runId === run.id;
      if (next.done) {
        const paused = this.scenario.dialect === 'aegra' ? 'interrupted' : 'success';
        return this.finish(run, next.value === 'paused' ? paused : next.value);
      }
      this.emit(run, next.value);
      run.timer = setTimeout(step, EVENT_MS);
    };
    run.timer = setTimeout(step, EVENT_MS);
  }

  private cancel(run: Run, action: string): void {
    clearTimeout(run.timer);
    run.isRolledBack = action === 'rollback';
    if (run.isRolledBack && run.status === 'running') run.thread.head = run.before;
    this.finish(run, 'interrupted');
  }

  private finish(run: Run, status: string): void {
    run.status = status;
    this.trace(`${run.id} is over: ${status}`);
    if (status === 'error') this.emit(run, ['error', { error: 'Error', message: 'boom' }]);
    else if (this.scenario.dialect !== 'older' && !run.isRolledBack) this.emit(run, ['end', { status }]);
    for (const socket of run.sockets) socket.end();
  }

  private emit(run: Run, [name, data]: WireEvent): void {
    const { dialect, skipsIds } = this.scenario;
    const position = String(run.log.length * (skipsIds ? 3 : 1));
    const id = isPython(dialect) ? `${run.id}_${position}` : position;
    const json = JSON.stringify(data, null, dialect === 'python' && name === 'values' ? 1 : 0);
    const lines = [`event: ${name}`, ...json.split('\n').map((line) => `data: ${line}`), `id: ${id}`, '', ''];
    const frame = lines.join(isPython(dialect) ? '\r\n' : '\n');
    this.trace(`${run.id} #${position} ${name} ${JSON.stringify(name === 'messages' ? (data as [object])[0] : data)}`);
    if (name === 'custom') run.customEvents.push(data);
    run.log.push({ id, frame });
    for (const socket of run.sockets) socket.write(frame);
  }

  private join(run: Run, socket: Socket, lastEventId: string | undefined): void {
    const { dialect, replay } = this.scenario;
    const isExpired = replay === 'expired' && !isActive(run);
    const known = run.log.findIndex(({ id }) => id === lastEventId) + 1;
    const from = replay === 'whole' || lastEventId === '-1' ? 0 : known || (dialect === 'aegra' ? 0 : Infinity);
    run.hidRestart ||= run.attempt > 1 && from > 0;
    if (!isExpired) socket.write(run.log.slice(from).reduce((text, { frame }) => text + frame, ''));
    const beat = () => {
      socket.write(': heartbeat\r\n\r\n');
      if (socket.isOpen) setTimeout(beat, HEARTBEAT_MS);
    };
    if (isPython(dialect)) setTimeout(beat, this.random(HEARTBEAT_MS));
    if (isActive(run)) run.sockets.push(socket);
    // Aegra may go on with heartbeats for a run that is over.
    else if (!isExpired || dialect !== 'aegra') socket.end();
  }

  private describe({ id, status, body }: Run) {
    const { input, config, metadata } = body;
    const details = this.scenario.dialect === 'aegra' ? { input, config } : { metadata, kwargs: { input, config } };
    return { run_id: id, status, created_at: id, ...details };
  }
}
