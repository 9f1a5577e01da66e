import type { Dialect, NodePlan, Random, Scenario, TurnPlan } from './scenario';

export type WireEvent = [name: string, data: unknown];

export interface StoredMessage {
  id?: string;
  type?: string;
  role?: string;
  content: string;
  tool_calls?: { id: string; name: string; args: object }[];
  tool_call_id?: string;
}

export interface Task {
  id: string;
  name: string;
  /** Absent on the node that runs tools. */
  plan?: NodePlan;
  interrupts: { id: string; value: string }[];
  isAnswered?: boolean;
  error?: string;
  result?: { messages: StoredMessage[] };
}

export interface Checkpoint {
  id: string;
  runId: string;
  values: { owner: string; steps: number; messages: StoredMessage[] };
  tasks: Task[];
  laterSteps: TurnPlan;
}

export interface GraphRun {
  id: string;
  attempt: number;
  thread: { id: string; head?: Checkpoint };
  body: { input?: { messages: StoredMessage[] } | null; command?: { resume?: Record<string, unknown> } };
}

/** One message that the graph wrote. Its text starts with a label that no other has. */
export interface Writing {
  text: string;
  run: GraphRun;
  attempt: number;
  /** Only its position ties the stored message to the streamed one. */
  isAnonymous?: boolean;
  isInternal?: boolean;
  /** It is internal, or its node went on to ask and will write anew. */
  isUnstored?: boolean;
}

const WORDS = [' né', ' 🙂', ' "a"', '\n\ndata:', ' 語'];

export const labelOf = (text: string) => /^<\w+>/.exec(text)?.[0] ?? '';
export const isPython = (dialect: Dialect) => dialect === 'python' || dialect === 'aegra';

/** Plays the planned turns as LangGraph would: its events, and the checkpoints that it leaves. */
export class Graph {
  readonly writings = new Map<string, Writing>();
  private count = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly random: Random,
  ) {}

  *execute(run: GraphRun): Generator<WireEvent, 'success' | 'paused' | 'error'> {
    const { turns } = this.scenario;
    const { input, command } = run.body;
    yield ['metadata', { run_id: run.id, attempt: run.attempt }];
    let head = run.thread.head;
    if (input) {
      const { messages = [], steps = 0 } = head?.values ?? {};
      const added = input.messages
        .filter(({ id }) => !messages.some((old) => old.id === id))
        .map(({ id, content }) => ({ id, type: 'human', content }));
      const turn = turns[Number(/\d+/.exec(input.messages[0]!.content)) % turns.length]!;
      head = yield* this.commit(run, head, [...messages, ...added], steps, turn);
    } else if (head) {
      for (const task of head.tasks)
        task.isAnswered ||= task.interrupts.some(({ id }) => id in (command?.resume ?? {}));
      yield ['values', head.values];
      for (const { name, result } of head.tasks) {
        if (result) yield ['updates', { [name]: result, __metadata__: { cached: true } }];
      }
    }
    while (head?.tasks.length) {
      const { tasks, values, laterSteps }: Checkpoint = head;
      const working = tasks.filter(({ result }) => !result).map((task) => this.work(run, task, head!));
      while (working.length) {
        const at = this.random(working.length);
        const next = working[at]!.next();
        if (!next.done) yield next.value;
        else if (next.value === 'failed') return 'error';
        else working.splice(at, 1);
      }
      if (tasks.some(({ result }) => !result)) return 'paused';
      const written = tasks.flatMap(({ result }) => result!.messages);
      head = yield* this.commit(run, head, [...values.messages, ...written], values.steps + 1, laterSteps, written);
    }
    return 'success';
  }

  private *commit(
    run: GraphRun,
    parent: Checkpoint | undefined,
    messages: StoredMessage[],
    steps: number,
    plan: TurnPlan,
    written: StoredMessage[] = [],
  ): Generator<WireEvent, Checkpoint> {
    const hasCalls = written.some(({ tool_calls }) => tool_calls?.length);
    const nodes = hasCalls ? [{ name: 'tools' }] : plan[0]?.map((node, at) => ({ name: `node${at}`, plan: node }));
    const head = (run.thread.head = {
      id: this.newId('checkpoint'),
      runId: run.id,
      values: { owner: run.thread.id, steps, messages },
      tasks: (nodes ?? []).map((node) => ({ ...node, id: this.newId('task'), interrupts: [] })),
      laterSteps: hasCalls ? plan : plan.slice(1),
    });
    if (this.scenario.dialect === 'js') yield ['checkpoints', { id: head.id, parent_id: parent?.id }];
    yield ['values', head.values];
    return head;
  }

  private *work(run: GraphRun, task: Task, { values, laterSteps }: Checkpoint): Generator<WireEvent, 'failed' | void> {
    const { dialect } = this.scenario;
    const { plan, name } = task;
    const origin = { langgraph_node: name, langgraph_checkpoint_ns: `${name}:${task.id}`, run_attempt: run.attempt };
    const messages: StoredMessage[] = [];
    if (plan) {
      for (let at = 0; at < plan.customEvents; at++) {
        yield ['custom', { run: run.id, mark: `${laterSteps.length} ${name} ${at}` }];
      }
      if (plan.thinks) yield* this.answer(this.write(run, 1, { isInternal: true, isUnstored: true }), 0, origin);
      const storedId = plan.storedId === 'none' && !isPython(dialect) ? 'new' : plan.storedId;
      const writing = this.write(run, plan.words, { isAnonymous: storedId !== 'same' });
      const { id, ...answer } = yield* this.answer(writing, plan.toolCalls, origin);
      if (plan.ending === 'fails' && !task.error) {
        task.error = JSON.stringify({ name: 'Error', message: 'boom' });
        return 'failed';
      }
      if (plan.ending === 'asks' && !task.isAnswered) {
        writing.isUnstored = true;
        task.interrupts = [{ id: `ask-${task.id}`, value: run.thread.id }];
        yield ['updates', { __interrupt__: task.interrupts }];
        yield ['values', { ...(isPython(dialect) && values), __interrupt__: task.interrupts }];
        return;
      }
      if (storedId === 'none') messages.push({ role: 'assistant', ...answer });
      else messages.push({ type: 'ai', id: storedId === 'same' ? id : this.newId('stored'), ...answer });
      if (storedId === 'restated') yield this.whole(messages[0]!, origin);
    } else {
      const answered = values.messages.map(({ tool_call_id }) => tool_call_id);
      const turn = values.messages.slice(values.messages.findLastIndex(({ type }) => type === 'human'));
      for (const { id } of turn.flatMap(({ tool_calls }) => tool_calls ?? [])) {
        if (answered.includes(id)) continue;
        messages.push({ type: 'tool', id: this.newId('result'), tool_call_id: id, content: this.write(run, 1).text });
        yield this.whole(messages.at(-1)!, origin);
      }
    }
    task.result = { messages };
    yield ['updates', { [name]: task.result }];
  }

  private *answer({ text }: Writing, callCount: number, origin: object): Generator<WireEvent, StoredMessage> {
    const python = isPython(this.scenario.dialect);
    const metadata = { ...origin, ls_provider: 'fake', ls_model_type: 'chat' };
    const id = this.newId('msg');
    const laterId = python && this.random(2) ? this.newId('lc_run-') : id;
    const chunk = (fields: object): WireEvent => [
      'messages',
      [{ type: python ? 'AIMessageChunk' : 'ai', id: laterId, content: '', ...(python && NULLS), ...fields }, metadata],
    ];
    const [label, ...words] = text.split(/(?= )/);
    const opensEmpty = this.random(2);
    if (opensEmpty) yield chunk({ id });
    yield chunk({ content: label, ...(!opensEmpty && { id }) });
    for (const content of words) yield chunk({ content });
    const calls = Array.from({ length: callCount }, () => ({ id: this.newId('call'), name: 'find', args: { text } }));
    const reusesIndex = this.random(2);
    for (const [at, call] of calls.entries()) {
      const json = JSON.stringify(call.args);
      const [index, cut] = [reusesIndex ? 0 : at, this.random(json.length)];
      yield chunk({ tool_call_chunks: [{ index, id: call.id, name: call.name, args: json.slice(0, cut) }] });
      yield chunk({ tool_call_chunks: [{ index, id: null, name: null, args: json.slice(cut) }] });
    }
    if (python) yield chunk({ chunk_position: 'last', ...(this.random(2) && { id: this.newId('lc_run-') }) });
    return { id, content: text, tool_calls: calls };
  }

  private whole(message: StoredMessage, origin: object): WireEvent {
    const aegraType = message.type === 'tool' ? 'ToolMessageChunk' : 'AIMessageChunk';
    return ['messages', [this.scenario.dialect === 'aegra' ? { ...message, type: aegraType } : message, origin]];
  }

  private write(run: GraphRun, words: number, traits: Partial<Writing> = {}): Writing {
    const label = `<a${this.count++}>`;
    const writing = { text: label + WORDS.slice(0, words).join(''), run, attempt: run.attempt, ...traits };
    this.writings.set(label, writing);
    return writing;
  }

  private newId(kind: string): string {
    return `${kind}-${String(this.count++).padStart(4, '0')}`;
  }
}

const NULLS = { name: null, usage_metadata: null, chunk_position: null, tool_call_chunks: [] };
