import type { AgentEvent, Writer } from '../backend/agent-event';
import { asString, isRecord, toList, type Values } from '../protocol/json';
import type { NodeStatus } from '../protocol/progress';
import { INTERRUPT, parseInterrupts, withoutInterrupts } from './parse-state';

const UNREADABLE: AgentEvent = { type: 'unreadable' };
const NO_METADATA: Values = {};

/** Turns the events of one run into the engine's. */
export class EventParser {
  readonly #messagesKey: string;
  /** The transport gives the tokens of one model call the same metadata. */
  readonly #writers = new WeakMap<Values, Writer>();

  constructor(messagesKey: string) {
    this.#messagesKey = messagesKey;
  }

  /** @param path The subgraph that sent it, from the event's name. */
  parse(mode: string, path: string, data: unknown): AgentEvent[] {
    if (mode === 'messages') return [this.#token(path, data)];
    if (mode === 'custom') return data === undefined ? [] : [{ type: 'custom', path, data }];
    if (mode === 'metadata') return isRecord(data) ? [{ type: 'start', runId: asString(data['run_id']) }] : [];
    if (!/^(values|updates|tasks)$/.test(mode)) return [];
    if (!isRecord(data)) return [UNREADABLE];
    if (mode === 'tasks') return [parseTask(path, data)];
    const step = mode === 'updates' ? [parseUpdate(path, data)] : this.#snapshot(path, data);
    return INTERRUPT in data ? [{ type: 'interrupt', interrupts: parseInterrupts(data[INTERRUPT]) }, ...step] : step;
  }

  #token(path: string, data: unknown): AgentEvent {
    if (!Array.isArray(data) || !isRecord(data[0])) return UNREADABLE;
    const metadata = isRecord(data[1]) ? data[1] : NO_METADATA;
    let writer = this.#writers.get(metadata);
    if (writer?.path !== path) this.#writers.set(metadata, (writer = parseWriter(path, metadata)));
    return { type: 'token', message: data[0], writer };
  }

  #snapshot(path: string, data: Values): AgentEvent[] {
    const values = withoutInterrupts(data);
    // On JS an interrupt's `values` holds no state.
    if (values !== data && !Object.keys(values).length) return [];
    return [path || Array.isArray(values[this.#messagesKey] ?? []) ? { type: 'snapshot', path, values } : UNREADABLE];
  }
}

function parseWriter(path: string, metadata: Values): Writer {
  const node = asString(metadata['langgraph_node']) ?? '';
  const sendIndex = toList(metadata['langgraph_path'])[1];
  return {
    node,
    path,
    task: asString(metadata['langgraph_checkpoint_ns']) ?? (path ? `${path}|${node}` : node),
    tags: toList(metadata['tags']) as string[],
    fanOut: typeof sendIndex === 'number' ? sendIndex : undefined,
    fromModel: !!(metadata['ls_model_type'] ?? metadata['ls_provider']),
  };
}

function parseUpdate(path: string, outputs: Values): AgentEvent {
  const isRepeat = isRecord(outputs['__metadata__']) && outputs['__metadata__']['cached'];
  const nodes = isRepeat ? [] : Object.keys(outputs).filter((name) => !name.startsWith('__'));
  return { type: 'update', path, nodes, outputs };
}

function parseTask(path: string, task: Values): AgentEvent {
  let status: NodeStatus = 'result' in task ? 'done' : 'running';
  if (task['error']) status = 'error';
  if (status !== 'running' && toList(task['interrupts']).length) status = 'interrupted';
  return { type: 'task', path, id: asString(task['id']) ?? '', name: asString(task['name']) ?? '', status };
}
