import { type Checkpoint, headOf, type StoredMessage, type Task, type Thread, valuesAt } from './checkpoints';
import { isPython, type NodePlan, type Random, type TurnPlan, type World } from './world';

export type WireEvent = [name: string, data: unknown];

export interface GraphRun {
  id: string;
  attempt: number;
  thread: Thread;
  body: {
    input?: { messages?: StoredMessage[] } | null;
    command?: { resume?: Record<string, unknown> };
    checkpoint?: { checkpoint_id?: string };
  };
}

/** An answer that a node has acted on. */
export interface Decision {
  question: string;
  answer: unknown;
  run: GraphRun;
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

const QUESTIONS: Partial<Record<NodePlan['ending'], number>> = { asks: 1, asksThenFails: 1, asksTwice: 2 };
const WORDS = [' né', ' 🙂', ' "a"', '\n\ndata:', ' 語'];

export const labelOf = (text: string) => /^<\w+>/.exec(text)?.[0] ?? '';

/** Plays the planned turns as LangGraph would: its events, and the checkpoints that it leaves. */
export class Graph {
  readonly writings = new Map<string, Writing>();
  readonly decisions: Decision[] = [];
  /** The run that last asked each question. */
  readonly askers = new Map<string, GraphRun>();
  private count = 0;

  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  *execute(run: GraphRun): Generator<WireEvent, 'success' | 'paused' | 'error'> {
    yield ['metadata', { run_id: run.id, attempt: run.attempt }];
    let head = yield* this.begin(run);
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
      const written = tasks.flatMap(({ result }) => result!.messages!);
      const next = { ...valuesAt(head), steps: values.steps + 1 };
      head = yield* this.commit(run, head, next, laterSteps, written);
    }
    return 'success';
  }

  /** `POST /state`. It keeps what finished tasks wrote. The others start anew, and only on Aegra still ask. */
  update(
    thread: Thread,
    { notes = [], ...replaced }: { notes?: string[] },
    checkpointId: string | undefined,
  ): Checkpoint {
    const parent = this.startOf(thread, checkpointId);
    const values = parent ? valuesAt(parent) : emptyValues(thread);
    const tasks = (parent?.tasks ?? [])
      .filter(({ result }) => !result)
      .map((task) => {
        const fresh = this.newTask(task);
        if (this.world.dialect !== 'aegra' || task.answers.length) return fresh;
        return { ...fresh, interrupts: task.interrupts.map(({ value }) => ({ id: `ask-${fresh.id}`, value })) };
      });
    const written = { ...values, ...replaced, notes: [...values.notes, ...notes] };
    return this.store(thread, {
      parent,
      source: 'update',
      values: written,
      tasks,
      laterSteps: parent?.laterSteps ?? [],
    });
  }

  /** Stores the input or the fork, and gives the checkpoint that the first step runs from. */
  private *begin(run: GraphRun): Generator<WireEvent, Checkpoint | undefined> {
    const { thread, id: runId } = run;
    const { input, command, checkpoint } = run.body;
    let from = this.startOf(thread, checkpoint?.checkpoint_id);
    if (input) {
      const values = from?.values ?? emptyValues(thread);
      const tasks = [{ ...this.newTask({ name: '__start__' }), result: input }];
      const before = this.store(thread, { parent: from, source: 'input', runId, values, tasks, laterSteps: [] });
      const added = (input.messages ?? [])
        .filter(({ id }) => !values.messages.some((old) => old.id === id))
        .map(({ id, content }) => ({ id, type: 'human', content }));
      const messages = [...values.messages, ...added];
      const { turns } = this.world;
      const turn = turns[Number(/\d+/.exec((input.messages?.[0] ?? messages.at(-1))!.content)) % turns.length]!;
      return yield* this.commit(run, before, { ...values, messages }, turn);
    }
    if (!from) return undefined;
    // A run from the head only continues it.
    if (from !== headOf(thread) && !command) {
      const tasks = from.tasks.map((task) => this.newTask(task));
      from = this.store(thread, { ...from, parent: from, source: 'fork', runId, tasks });
    }
    yield ['values', from.values];
    for (const { name, result } of from.tasks) {
      if (result) yield ['updates', { [name]: result, __metadata__: { cached: true } }];
    }
    return from;
  }

  /** An unknown id starts an empty conversation. */
  private startOf(thread: Thread, checkpointId: string | undefined): Checkpoint | undefined {
    return checkpointId ? thread.checkpoints.find(({ id }) => id === checkpointId) : headOf(thread);
  }

  private *commit(
    run: GraphRun,
    parent: Checkpoint,
    values: Checkpoint['values'],
    plan: TurnPlan,
    written: StoredMessage[] = [],
  ): Generator<WireEvent, Checkpoint> {
    const hasCalls = written.some(({ tool_calls }) => tool_calls?.length);
    const nodes = hasCalls ? [{ name: 'tools' }] : plan[0]?.map((node, at) => ({ name: `node${at}`, plan: node }));
    const head = this.store(run.thread, {
      parent,
      source: 'loop',
      runId: run.id,
      values,
      tasks: (nodes ?? []).map((node) => this.newTask(node)),
      laterSteps: hasCalls ? plan : plan.slice(1),
    });
    if (this.world.dialect === 'js') yield ['checkpoints', { id: head.id, parent_id: parent.id }];
    yield ['values', head.values];
    return head;
  }

  private store(thread: Thread, fields: Omit<Checkpoint, 'id'>): Checkpoint {
    thread.checkpoints.push({ ...fields, id: this.newId('checkpoint') });
    return headOf(thread)!;
  }

  private newTask({ name, plan }: Pick<Task, 'name' | 'plan'>): Task {
    return { id: this.newId('task'), name, plan, interrupts: [], answers: [] };
  }

  /** The task's answers, with this run's. The id of a node's first question also answers its second, on every server. */
  private decide(run: GraphRun, task: Task, questions: number): unknown[] {
    const resume = run.body.command?.resume ?? {};
    const [asked] = task.interrupts;
    const id = asked && [asked.id, `ask-${task.id}`].find((id) => id in resume);
    if (!id || task.answers.length >= questions) return task.answers;
    this.decisions.push({ question: asked.value, answer: resume[id], run });
    return [...task.answers, resume[id]];
  }

  private *ask(run: GraphRun, task: Task, { values, tasks }: Checkpoint): Generator<WireEvent> {
    const { dialect } = this.world;
    const nth = task.answers.length;
    // Older JS graphs use the id again too. Beside another task, their state would not tell that from a silent end.
    const reusesId = isPython(dialect) || (dialect === 'older' && tasks.length === 1);
    const id = nth && !reusesId ? `ask-${task.id}-${nth}` : `ask-${task.id}`;
    const value = `${run.thread.id} ${task.id} ${nth}`;
    task.interrupts = [{ id, value }];
    this.askers.set(value, run);
    yield ['updates', { __interrupt__: task.interrupts }];
    yield ['values', { ...(isPython(dialect) && values), __interrupt__: task.interrupts }];
  }

  private *work(run: GraphRun, task: Task, from: Checkpoint): Generator<WireEvent, 'failed' | void> {
    const { values, laterSteps } = from;
    const { dialect } = this.world;
    const { plan, name } = task;
    const origin = { langgraph_node: name, langgraph_checkpoint_ns: `${name}:${task.id}`, run_attempt: run.attempt };
    const messages: StoredMessage[] = [];
    if (plan) {
      const questions = QUESTIONS[plan.ending] ?? 0;
      const answers = this.decide(run, task, questions);
      for (let at = 0; at < plan.customEvents; at++) {
        yield ['custom', { run: run.id, mark: `${laterSteps.length} ${name} ${at}` }];
      }
      if (plan.thinks) yield* this.answer(this.write(run, 1, { isInternal: true, isUnstored: true }), 0, origin);
      const storedId = plan.storedId === 'none' && !isPython(dialect) ? 'new' : plan.storedId;
      const writing = this.write(run, plan.words, { isAnonymous: storedId !== 'same' });
      const { id, ...answer } = yield* this.answer(writing, plan.toolCalls, origin);
      task.answers = answers;
      if (answers.length < questions) {
        writing.isUnstored = true;
        return yield* this.ask(run, task, from);
      }
      if (/fails/i.test(plan.ending) && !task.error) {
        task.error = JSON.stringify({ name: 'Error', message: 'boom' });
        return 'failed';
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
    const python = isPython(this.world.dialect);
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
    return ['messages', [this.world.dialect === 'aegra' ? { ...message, type: aegraType } : message, origin]];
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

const emptyValues = ({ id }: Thread) => ({ owner: id, steps: 0, messages: [], notes: [] });
