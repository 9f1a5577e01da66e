import { type ɵAgentEvent, ɵasString, ɵuuid, type ɵWriter } from 'stream-resource';
import type { Values, WireEvent } from '../wire/types';

type TaskEvent = Extract<ɵAgentEvent, { type: 'task' }>;

/** The steps and sub-agents of a run, as nodes and subgraphs. */
export class Agents {
  /** See `Conversation`. */
  subagentCalls: Values;
  /** The steps that have started and not finished, oldest first. */
  steps: TaskEvent[] = [];
  /** The paths of the sub-agents that are at work, by `subagentRunId`. */
  readonly #paths = new Map<unknown, string>();

  constructor(subagentCalls: Values) {
    this.subagentCalls = subagentCalls;
  }

  get isDelegating(): boolean {
    return this.#paths.size > 0;
  }

  /** `''` for the agent itself. */
  pathOf(subagentRunId: unknown): string {
    return this.#paths.get(subagentRunId) ?? '';
  }

  writer(subagentRunId: unknown, fromModel: boolean): ɵWriter {
    const path = this.pathOf(subagentRunId);
    const { name = '', id = '' } = this.steps.findLast((step) => step.path === path) ?? {};
    return { node: name, path, task: within(path, name, id), tags: [], fromModel };
  }

  startStep({ stepName, subagentRunId }: WireEvent): ɵAgentEvent[] {
    const path = this.pathOf(subagentRunId);
    const step: TaskEvent = { type: 'task', path, id: ɵuuid(), name: String(stepName), status: 'running' };
    this.steps.push(step);
    return [step];
  }

  finishStep({ stepName, subagentRunId }: WireEvent): ɵAgentEvent[] {
    const step = this.steps.findLast(({ name, path }) => name === stepName && path === this.pathOf(subagentRunId));
    this.steps = this.steps.filter((other) => other !== step);
    return step ? [{ ...step, status: 'done' }] : [];
  }

  startSubagent({ subagentRunId, name, parentSubagentRunId, parentToolCallId }: WireEvent): ɵAgentEvent[] {
    const id = String(subagentRunId);
    const label = String(name);
    const path = within(this.pathOf(parentSubagentRunId), label, id);
    const toolCallId = ɵasString(parentToolCallId);
    const served = toolCallId ?? ɵasString(this.subagentCalls[String(parentSubagentRunId)]);
    if (served) this.subagentCalls = { ...this.subagentCalls, [id]: served };
    this.#paths.set(id, path);
    return [{ type: 'subgraph', path, label, toolCallId, status: 'running' }];
  }

  endSubagent({ type, subagentRunId, outcome }: WireEvent): ɵAgentEvent[] {
    const path = this.pathOf(subagentRunId);
    const isSuspended = (outcome as Values | undefined)?.['type'] === 'suspended';
    const status = type === 'SUBAGENT_ERROR' ? 'error' : isSuspended ? 'interrupted' : 'done';
    return this.#paths.delete(subagentRunId) ? [{ type: 'subgraph', path, status }] : [];
  }
}

function within(path: string, ...step: [name: string, id: string]): string {
  return (path && `${path}|`) + step.map((part) => part.replace(/[|:]/g, '_')).join(':');
}
