import { type AgentEvent, asString, getOwn, uuid, type Values } from '../engine';
import type { EventOf } from '../events';

type TaskEvent = Extract<AgentEvent, { type: 'task' }>;
export type Writer = Extract<AgentEvent, { type: 'token' }>['writer'];

/** The steps and sub-agents of a run, as nodes and subgraphs. */
export class Agents {
  /** See `Conversation`. */
  subagentCalls: Values;
  /** The steps that have started and not finished, oldest first. */
  steps: TaskEvent[] = [];
  /** The paths of the sub-agents that are at work, by id. */
  readonly #paths = new Map<string | undefined, string>();

  constructor(subagentCalls: Values) {
    this.subagentCalls = subagentCalls;
  }

  get isDelegating(): boolean {
    return this.#paths.size > 0;
  }

  /** `''` for the agent itself. */
  pathOf(agent: string | undefined): string {
    return this.#paths.get(agent) ?? '';
  }

  writer(agent: string | undefined, fromModel: boolean): Writer {
    const path = this.pathOf(agent);
    const { name = '', id = '' } = this.steps.findLast((step) => step.path === path) ?? {};
    return { node: name, path, task: within(path, name, id), tags: [], fromModel };
  }

  step({ name, status, agent }: EventOf<'step'>): AgentEvent[] {
    const path = this.pathOf(agent);
    if (status === 'running') {
      this.steps.push({ type: 'task', path, id: uuid(), name, status });
      return this.steps.slice(-1);
    }
    const step = this.steps.findLast((started) => started.name === name && started.path === path);
    this.steps = this.steps.filter((other) => other !== step);
    return step ? [{ ...step, status }] : [];
  }

  subagent({ id, status, name: label = id, callId, agent: parent }: EventOf<'agent'>): AgentEvent[] {
    if (status !== 'running') {
      const path = this.pathOf(id);
      return this.#paths.delete(id) ? [{ type: 'subgraph', path, status }] : [];
    }
    const path = within(this.pathOf(parent), label, id);
    const served = callId ?? asString(getOwn(this.subagentCalls, parent ?? ''));
    if (served) this.subagentCalls = { ...this.subagentCalls, [id]: served };
    this.#paths.set(id, path);
    return [{ type: 'subgraph', path, label, toolCallId: callId, status }];
  }
}

function within(path: string, ...step: [name: string, id: string]): string {
  return (path && `${path}|`) + step.map((part) => part.replace(/[|:]/g, '_')).join(':');
}
