import { type Checkpoint, headOf, historyOf, type HistoryQuery, stateAt, type Thread } from './checkpoints';
import { Graph, type GraphRun, type WireEvent } from './graph';
import { isPython, type Random, type World } from './world';

export interface Request {
  method: string;
  url: URL;
  /** As it was sent. */
  text: string;
  lastEventId?: string;
  user?: string;
  /** The network that it came from. */
  from: object;
}

/** A `POST /state` that was applied. */
export interface Write {
  request: Request;
  thread: Thread;
  checkpoint: Checkpoint;
  at: number;
}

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
  request: Request;
  createdAt: number;
  status: string;
  hasStoredInput?: boolean;
  isRolledBack?: boolean;
  /** Aegra ran it beside another, and kept the steps of only one. */
  hasOverlapped?: boolean;
  wasRejoined?: boolean;
  /** A join took an id of the first attempt for one of the second, and so skipped the event that tells of it. */
  hidRestart?: boolean;
  log: { id: string; frame: string }[];
  customEvents: unknown[];
  sockets: Socket[];
  timer?: ReturnType<typeof setTimeout>;
}

export const EVENT_MS = 10;
export const START_MS = 25;
const HEARTBEAT_MS = 400;

export const isActive = ({ status }: Run) => status === 'pending' || status === 'running';

/** A LangGraph server in memory, with the behaviour of one dialect. */
export class Server {
  readonly graph: Graph;
  readonly threads = new Map<string, Thread>();
  readonly runs: Run[] = [];
  readonly writes: Write[] = [];
  /** When each page asked for the runs that are about to start. */
  readonly looks: { from: object; at: number }[] = [];

  constructor(
    private readonly world: World,
    private readonly random: Random,
    private readonly trace: (line: string) => void,
  ) {
    this.graph = new Graph(world, random);
  }

  handle(request: Request): Reply {
    const [, , threadId, kind, detail] = request.url.pathname.split('/');
    const body = { ...Object.fromEntries(request.url.searchParams), ...JSON.parse(request.text || '{}') };
    if (!threadId) return this.createThread({ id: body.thread_id, user: request.user, metadata: body.metadata });
    const thread = this.threads.get(threadId);
    if (!thread) return { status: detail === 'stream' ? 500 : 404 };
    if (thread.user !== request.user) return { status: 404 };
    if (!kind) return { status: 200, json: this.describeThread(thread, body.metadata) };
    if (kind === 'history') return this.history(thread, body);
    if (kind === 'runs')
      return detail === 'stream' ? this.create(thread, body, request) : this.handleRuns(thread, request);
    if (request.method === 'POST' && !detail) return this.update(thread, body, request);
    const checkpoint = detail ? thread.checkpoints.find(({ id }) => id === detail) : headOf(thread);
    return { status: 200, json: stateAt(checkpoint, this.world.dialect) };
  }

  stateOf(threadId: string) {
    return stateAt(headOf(this.threads.get(threadId)), this.world.dialect);
  }

  /** Every run that was going begins again, with ids from 0. The caller breaks the connections. */
  restart(): void {
    for (const run of this.runs.filter(({ status }) => status === 'running')) {
      clearTimeout(run.timer);
      Object.assign(run, { attempt: run.attempt + 1, log: [], sockets: [] });
      this.execute(run);
    }
  }

  private createThread(thread: Omit<Thread, 'checkpoints'>): Reply {
    if (!this.threads.has(thread.id)) this.threads.set(thread.id, { ...thread, checkpoints: [] });
    return this.threads.get(thread.id)!.user === thread.user ? { status: 200, json: {} } : { status: 409 };
  }

  private describeThread(thread: Thread, patch: object | undefined) {
    thread.metadata = { ...thread.metadata, ...patch };
    const runs = this.runsOf(thread);
    const resting =
      runs.at(-1)?.status === 'error' ? 'error' : this.stateOf(thread.id).next.length ? 'interrupted' : 'idle';
    return { thread_id: thread.id, metadata: thread.metadata, status: runs.some(isActive) ? 'busy' : resting };
  }

  private history(thread: Thread, query: HistoryQuery): Reply {
    const { dialect } = this.world;
    return dialect === 'aegra' && query.metadata
      ? { status: 500 }
      : { status: 200, json: historyOf(thread, query, dialect) };
  }

  private update(thread: Thread, body: GraphRun['body'] & { values: { notes: string[] } }, request: Request): Reply {
    // Aegra takes the write, and the run's next step leaves it behind.
    if (this.runsOf(thread).some(isActive) && this.world.dialect !== 'aegra') return { status: 409 };
    const checkpoint = this.graph.update(thread, body.values, body.checkpoint?.checkpoint_id);
    this.writes.push({ request, thread, checkpoint, at: Date.now() });
    return { status: 200, json: { checkpoint: { checkpoint_id: checkpoint.id } } };
  }

  private runsOf(thread: Thread): Run[] {
    return this.runs.filter((run) => run.thread === thread && !run.isRolledBack);
  }

  private handleRuns(thread: Thread, { method, url, lastEventId, from }: Request): Reply {
    const [runId, verb] = url.pathname.split('/').slice(4);
    const runs = this.runsOf(thread);
    if (!runId) {
      const status = url.searchParams.get('status');
      if (status === 'pending') this.looks.push({ from, at: Date.now() });
      const listed = runs.filter((run) => !status || run.status === status).map((run) => this.describe(run));
      if (isPython(this.world.dialect)) listed.reverse();
      return { status: 200, json: listed.slice(0, Number(url.searchParams.get('limit'))) };
    }
    const run = runs.find(({ id }) => id === runId);
    if (!run) return { status: 404 };
    if (method === 'GET' && !verb) return { status: 200, json: this.describe(run) };
    run.wasRejoined ||= verb === 'stream';
    if (verb === 'stream') return { status: 200, stream: (socket) => this.join(run, socket, lastEventId) };
    if (!isActive(run)) return { status: isPython(this.world.dialect) ? 409 : 404 };
    this.cancel(run, url.searchParams.get('action')!);
    return { status: 202 };
  }

  private create(thread: Thread, body: Run['body'], request: Request): Reply {
    const { dialect } = this.world;
    const strategy = dialect === 'aegra' ? 'enqueue' : body.multitask_strategy;
    const rivals = this.runsOf(thread).filter(isActive);
    const isPaused =
      !rivals.length && headOf(thread)?.tasks.some(({ interrupts, result }) => interrupts.length && !result);
    if (dialect === 'aegra' && body.command?.resume && !isPaused) return { status: 400 };
    if (rivals.length && strategy === 'reject') return { status: dialect === 'python' ? 409 : 422 };
    if (strategy !== 'enqueue') for (const rival of rivals.reverse()) this.cancel(rival, strategy);
    const id = `run-${String(this.runs.length).padStart(2, '0')}`;
    const progress = { attempt: 1, status: 'pending', log: [], customEvents: [], sockets: [] };
    const run: Run = { id, thread, body, request, createdAt: Date.now(), ...progress };
    if (dialect === 'aegra' && rivals.length) for (const one of [run, ...rivals]) one.hasOverlapped = true;
    this.runs.push(run);
    this.schedule(run);
    return { status: 200, runId: id, stream: (socket) => this.join(run, socket, '-1') };
  }

  private schedule(run: Run): void {
    run.timer = setTimeout(() => {
      const first = this.runs.find((other) => other.thread === run.thread && isActive(other));
      if (first !== run && this.world.dialect !== 'aegra') return this.schedule(run);
      run.status = 'running';
      this.execute(run);
    }, START_MS);
  }

  private execute(run: Run): void {
    const events = this.graph.execute(run);
    const step = () => {
      const next = events.next();
      run.hasStoredInput ||= headOf(run.thread)?.runId === run.id;
      if (next.done) {
        const paused = this.world.dialect === 'aegra' ? 'interrupted' : 'success';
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
    if (run.isRolledBack) run.thread.checkpoints = run.thread.checkpoints.filter(({ runId }) => runId !== run.id);
    this.finish(run, 'interrupted');
  }

  private finish(run: Run, status: string): void {
    run.status = status;
    this.trace(`${run.id} is over: ${status}`);
    if (status === 'error') this.emit(run, ['error', { error: 'Error', message: 'boom' }]);
    else if (this.world.dialect !== 'older' && !run.isRolledBack) this.emit(run, ['end', { status }]);
    for (const socket of run.sockets) socket.end();
  }

  private emit(run: Run, [name, data]: WireEvent): void {
    const { dialect, skipsIds } = this.world;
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
    const { dialect, replay } = this.world;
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
    const kwargs = { input, config, command: this.world.listsCommands ? body.command : undefined };
    const details = this.world.dialect === 'aegra' ? { input, config } : { metadata, kwargs };
    return { run_id: id, status, created_at: id, ...details };
  }
}
