import {
  type AgentEvent,
  asString,
  getOwn,
  isRecord,
  type NodeStatus,
  toList,
  type Values,
  type Writer,
} from 'stream-resource/internal';
import { INTERRUPT, parseInterrupts, parseValues } from 'stream-resource/internal/client';

const UNREADABLE: AgentEvent = { type: 'unreadable' };
const NO_METADATA: Values = {};
const LIFECYCLE: Record<string, NodeStatus> = {
  started: 'running',
  completed: 'done',
  interrupted: 'interrupted',
  failed: 'error',
};

/** Turns the events of one run into the engine's. */
export class EventParser {
  readonly #messagesKey: string;
  /** The transport gives the tokens of one model call the same metadata. */
  readonly #writers = new WeakMap<Values, { path: string; writer: Writer }>();
  /** Only a run that has started, and has sent no state, can be an entrypoint that returns something else. */
  #seen: 'nothing' | 'start' | 'state' = 'nothing';

  constructor(messagesKey: string) {
    this.#messagesKey = messagesKey;
  }

  /** @param path The subgraph that sent it, from the event's name. */
  parse(mode: string, path: string, data: unknown): AgentEvent[] {
    if (mode === 'messages') return [this.token(path, data)];
    if (mode === 'custom') return data === undefined ? [] : [{ type: 'custom', path, data }];
    if (mode === 'values' && !path && !isRecord(data)) return this.#result(data);
    this.#note(mode === 'values' && !path ? (data as Values) : {});
    if (!isRecord(data)) return /^(values|updates|tasks)$/.test(mode) ? [UNREADABLE] : [];
    if (mode !== 'values' && mode !== 'updates') return parseNews(mode, path, data);
    const step = mode === 'updates' ? [parseUpdate(path, data)] : this.#snapshot(path, data);
    if (!(INTERRUPT in data)) return step;
    return [{ type: 'interrupt', path, interrupts: parseInterrupts(data[INTERRUPT]) }, ...step];
  }

  token(path: string, data: unknown): AgentEvent {
    if (!Array.isArray(data) || !isRecord(data[0])) return UNREADABLE;
    const message = data[0];
    const metadata = isRecord(data[1]) ? data[1] : NO_METADATA;
    let known = this.#writers.get(metadata);
    if (known?.path !== path) this.#writers.set(metadata, (known = { path, writer: parseWriter(path, metadata) }));
    const { writer } = known;
    // On JS a chunk has the type of a whole message, but only a chunk has a field for pieces of calls.
    const isWhole =
      !writer.fromModel && message['type'] === 'ai' && message['tool_calls'] && !message['tool_call_chunks'];
    return { type: isWhole ? 'message' : 'token', message, writer };
  }

  /** @param state The event's data, if it is the root's `values`. */
  #note(state: Values): void {
    if (this.#seen !== 'state') this.#seen = Object.keys(state).some((key) => key !== INTERRUPT) ? 'state' : 'start';
  }

  #result(data: unknown): AgentEvent[] {
    if (data === undefined || this.#seen !== 'start') return [UNREADABLE];
    return this.#snapshot('', parseValues(data));
  }

  #snapshot(path: string, data: Values): AgentEvent[] {
    const values = parseValues(data);
    // On JS an interrupt's `values` holds no state.
    if (values !== data && !Object.keys(values).length) return [];
    return [path || Array.isArray(values[this.#messagesKey] ?? []) ? { type: 'snapshot', path, values } : UNREADABLE];
  }
}

function parseWriter(path: string, metadata: Values): Writer {
  const node = asString(metadata['langgraph_node']) ?? '';
  const task = asString(metadata['langgraph_checkpoint_ns']) ?? (path ? `${path}|${node}` : node);
  const origin = toList(metadata['langgraph_path'])[1];
  // Python names a task as if it were a subgraph: the one that pushes a message, and those around a functional task.
  let ownSteps = 1;
  for (let caller = origin; Array.isArray(caller); caller = caller[1]) ownSteps++;
  return {
    node,
    path: path && (ownSteps > 1 || path === task) ? task.split('|').slice(0, -ownSteps).join('|') : path,
    task,
    tags: toList(metadata['tags']) as string[],
    fanOut: typeof origin === 'number' ? origin : undefined,
    fromModel: !!(metadata['ls_model_type'] ?? metadata['ls_provider']),
    agent: asString(metadata['lc_agent_name']),
  };
}

function parseUpdate(path: string, outputs: Values): AgentEvent {
  return { type: 'update', path, nodes: Object.keys(outputs).filter((name) => !name.startsWith('__')), outputs };
}

/** The modes that only add detail. An event of the wrong shape is skipped. */
function parseNews(mode: string, path: string, data: Values): AgentEvent[] {
  if (mode === 'metadata') return [{ type: 'start', runId: asString(data['run_id']) }];
  if (mode === 'tasks') return [parseTask(path, data)];
  const event = asString(data['event']) ?? '';
  const toolCallId = asString(data['toolCallId'] ?? data['tool_call_id']);
  if (mode === 'tools' && toolCallId && /^on_tool_(start|event)$/.test(event)) {
    return [{ type: 'progress', path, toolCallId, data: data['data'] }];
  }
  const status = mode === 'lifecycle' && path && getOwn(LIFECYCLE, event);
  // Without a call, a start says no more than the subgraph's first snapshot does.
  return status && (toolCallId || status !== 'running') ? [{ type: 'subgraph', path, status, toolCallId }] : [];
}

function parseTask(path: string, task: Values): AgentEvent {
  let status: NodeStatus = 'result' in task ? 'done' : 'running';
  if (task['error']) status = 'error';
  if (status !== 'running' && toList(task['interrupts']).length) status = 'interrupted';
  return { type: 'task', path, id: asString(task['id']) ?? '', name: asString(task['name']) ?? '', status };
}
