import type { TokenUsage } from 'stream-resource';
import { uuid } from 'stream-resource/internal';
import type { TestRunRecord } from './run-record';
import { NODE, type Values } from './stored-thread';

interface Answer {
  id: string;
  text: string;
  reasoning: string;
  usage?: TokenUsage;
  calls: { id: string; name: string; args: object; type: 'tool_call' }[];
}

/** Streams the messages of the root graph or of a sub-agent, and holds them until their step ends. */
export class Speaker {
  node = NODE;
  readonly #run: TestRunRecord;
  readonly #path: string;
  readonly #name: string | undefined;
  #answer: Answer | undefined;
  #step = 1;

  /** @param path A sub-agent's, as `node:taskId`. */
  constructor(run: TestRunRecord, path = '', name?: string) {
    this.#run = run;
    this.#path = path;
    this.#name = name;
  }

  /** That of the answer which is streaming. */
  get answerId(): string | undefined {
    return this.#answer?.id;
  }

  send(mode: string, data: unknown): void {
    this.#run.relay({ event: this.#path ? `${mode}|${this.#path}` : mode, data });
  }

  tokens(tokens: readonly string[]): void {
    for (const content of tokens) this.#chunk({ content }).text += content;
  }

  reasoning(tokens: readonly string[]): void {
    for (const token of tokens) this.#chunk({ additional_kwargs: { reasoning_content: token } }).reasoning += token;
  }

  usage(input: number, output: number): void {
    const answer = this.#chunk({ usage_metadata: usageOf(input, output) });
    answer.usage = usageOf(input + (answer.usage?.input_tokens ?? 0), output + (answer.usage?.output_tokens ?? 0));
  }

  call(name: string, args: object, id: string): void {
    const piece = { id, name, args: JSON.stringify(args), index: this.#answer?.calls.length ?? 0 };
    this.#chunk({ tool_call_chunks: [piece] }).calls.push({ id, name, args, type: 'tool_call' });
  }

  /** Streams a call's result, and returns it to be stored. @param task More metadata, where the call has its own task. */
  result(toolCallId: string, result: unknown, status: string, task: Values = {}): Values {
    const content = typeof result === 'string' ? result : JSON.stringify(result);
    const message = { type: 'tool', id: uuid(), tool_call_id: toolCallId, content, status };
    this.#stream(message, 'tools', task);
    return message;
  }

  /** Returns the answer so far as it is stored, if there is one. */
  endStep(): Values[] {
    const answer = this.#answer;
    this.#answer = undefined;
    this.#step++;
    if (!answer) return [];
    const { id, text: content, reasoning, usage: usage_metadata, calls: tool_calls } = answer;
    const additional_kwargs = reasoning ? { reasoning_content: reasoning } : {};
    return [{ type: 'ai', id, name: this.#name, content, tool_calls, additional_kwargs, usage_metadata }];
  }

  #chunk(fields: Values): Answer {
    const answer = (this.#answer ??= { id: uuid(), text: '', reasoning: '', calls: [] });
    this.#stream({ type: 'AIMessageChunk', id: answer.id, content: '', ...fields }, this.node);
    return answer;
  }

  #stream(message: Values, node: string, task: Values = {}): void {
    const metadata = {
      langgraph_node: node,
      langgraph_step: this.#step,
      langgraph_checkpoint_ns: `${this.#path && `${this.#path}|`}${node}:${this.#run.id}-${this.#step}`,
      lc_agent_name: this.#name,
      ...task,
    };
    this.send('messages', [message, metadata]);
  }
}

function usageOf(input: number, output: number): TokenUsage {
  return { input_tokens: input, output_tokens: output, total_tokens: input + output };
}
