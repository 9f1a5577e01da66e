import { toList, uuid } from 'stream-resource/internal';
import { toMessage } from 'stream-resource/internal/client';
import type { TestRunRecord } from './run-record';
import { Speaker } from './speaker';
import type { Task, Values } from './stored-thread';

/** An agent inside a tool call. Like `createAgent()`, it gives each call a task of its own. */
export class SubAgent {
  readonly speaker: Speaker;
  readonly taskId: string;
  readonly #run: TestRunRecord;
  readonly #toolCallId: string;
  /** The call's place among those of its message. */
  readonly #index: number;
  #messages: unknown[];

  constructor(run: TestRunRecord, toolCallId: string, label: string | undefined) {
    const { messagesKey, checkpoints } = run.thread;
    const isIt = ({ id }: { id?: string }): boolean => id === toolCallId;
    const calls = toList(run.values[messagesKey])
      .map((message) => toMessage(message, '').tool_calls ?? [])
      .findLast((ofMessage) => ofMessage.some(isIt));
    if (!calls) throw new Error(`There is no call "${toolCallId}". Make it with sendToolCall() first.`);
    this.#run = run;
    this.#toolCallId = toolCallId;
    this.#index = calls.findIndex(isIt);
    // The same in the run that resumes it.
    this.taskId = encodeURIComponent(toolCallId);
    this.speaker = new Speaker(run, `tools:${this.taskId}`, label);

    const paused = checkpoints
      .flatMap(({ tasks }) => tasks as unknown as Task[])
      .findLast(({ id }) => id === this.taskId);
    const texts = Object.values(calls[this.#index]!.args).filter((value) => typeof value === 'string');
    const task = { type: 'human', id: uuid(), content: texts.sort((a, b) => b.length - a.length)[0] ?? '' };
    this.#messages = [...toList(paused?.state?.values[messagesKey] ?? task)];
    this.speaker.send('values', { [messagesKey]: this.#messages });
    this.speaker.send('lifecycle', { event: 'started', tool_call_id: toolCallId });
  }

  /** Stores the answer so far, and `results` after it, in the sub-agent's own state. */
  endStep(results: Values[] = [], node = this.speaker.node): void {
    const { messagesKey } = this.#run.thread;
    const added = [...this.speaker.endStep(), ...results];
    if (!added.length) return;
    this.#messages = [...this.#messages, ...added];
    this.speaker.send('updates', { [node]: { [messagesKey]: added } });
    this.speaker.send('values', { [messagesKey]: this.#messages });
  }

  /** Streams the result of its call, and returns it for the root graph to store. */
  finish(root: Speaker, result: unknown): Values {
    this.endStep();
    this.speaker.send('lifecycle', { event: 'completed' });
    const task = { langgraph_checkpoint_ns: `tools:${this.taskId}`, langgraph_path: ['__pregel_push', this.#index] };
    return root.result(this.#toolCallId, result ?? toMessage(this.#messages.at(-1), '').text, 'success', task);
  }
}
