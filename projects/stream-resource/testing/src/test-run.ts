import {
  type RunBody,
  type StreamEvent,
  type TokenUsage,
  ɵcreateEventReader,
  ɵisRecord,
  ɵtoList,
  ɵtoWireMessage,
  ɵuuid,
} from 'stream-resource';
import type { RunRecord } from './run-record';
import { NODE, type Values } from './stored-thread';

/** A run that the app has started. The test plays the graph. Each method resolves once the signals have changed. */
export interface TestRun {
  readonly runId: string;
  readonly threadId: string;
  readonly assistantId: string;
  /** What `submit()` sent. `null` for a resume or a regeneration. */
  readonly input: Record<string, unknown> | null;
  /** The answer that it gives to an interrupt. Where it answers several, an object of them by id. */
  readonly resume: unknown;
  /** The whole request, as the server would get it. */
  readonly body: RunBody;
  /** Whether the app has cancelled it, as `stop()` does. */
  readonly cancelled: boolean;

  /** Ends the step, and names the node of the next ones. Until then it is `agent`. */
  enterNode(name: string): Promise<void>;
  /** Streams pieces of the answer. The step's end stores them as one message. */
  sendTokens(...tokens: string[]): Promise<void>;
  /** Streams pieces of the model's thinking. */
  sendReasoning(...tokens: string[]): Promise<void>;
  /** Adds to the answer's `usage_metadata`. */
  sendUsage(inputTokens: number, outputTokens: number): Promise<void>;
  /** Adds a call to the answer, and resolves to the call's id. */
  sendToolCall(name: string, args?: object, id?: string): Promise<string>;
  /** Stores the answer so far, then a call's result. The next tokens start a new message. */
  sendToolResult(toolCallId: string, content: unknown, status?: 'success' | 'error'): Promise<void>;
  /** Ends a step that wrote these keys. Messages are added by id, and other keys are replaced. */
  sendState(update: object, node?: string): Promise<void>;
  sendCustomEvent(data: unknown): Promise<void>;
  /**
   * Pushes a component for `uiMessages()`, and resolves to its id. It belongs to the answer that is streaming, if one
   * is. The step's end stores it under `ui`.
   */
  sendUi(name: string, props?: object, options?: { id?: string; merge?: boolean }): Promise<string>;
  removeUi(id: string): Promise<void>;
  /** Sends an event as it is on the wire, such as a subgraph's. */
  sendEvent(event: string, data: unknown): Promise<void>;

  /** Ends the run at an interrupt for each value. */
  interrupt(value: unknown, ...more: unknown[]): Promise<void>;
  /** Ends the run at a static breakpoint before these nodes. */
  breakpoint(nextNode: string, ...more: string[]): Promise<void>;
  /** Ends the run with the graph's error. What has streamed in this step is not stored. */
  fail(message: string): Promise<void>;
  /** Stores the answer, with `update` if given, and ends the run. */
  finish(update?: object): Promise<void>;
  /** Sends the events of a recorded `text/event-stream` body, and ends the run as the recording does. */
  replay(sse: string): Promise<void>;
}

interface Answer {
  id: string;
  text: string;
  reasoning: string;
  usage?: TokenUsage;
  calls: { id: string; name: string; args: object; type: 'tool_call' }[];
}

export function createTestRun(run: RunRecord, settle: () => Promise<void>): TestRun {
  const { body, thread } = run;
  const { messagesKey } = thread;
  let answer: Answer | undefined;
  let uiEvents: Values[] = [];
  let currentNode = NODE;
  let step = 1;

  /** Checks at the call, so that a mistake throws there even if nothing awaits it. */
  function play(action: () => void): Promise<void> {
    if (!run.isOpen)
      throw new Error(`The run has ${run.isCancelled ? 'been cancelled' : 'ended'}, so it can send nothing.`);
    action();
    return settle();
  }

  function stream(message: Values, node = currentNode): void {
    const metadata = {
      langgraph_node: node,
      langgraph_step: step,
      langgraph_checkpoint_ns: `${node}:${run.id}-${step}`,
    };
    run.relay({ event: 'messages', data: [message, metadata] });
  }

  function chunk(fields: Values): Answer {
    answer ??= { id: ɵuuid(), text: '', reasoning: '', calls: [] };
    stream({ type: 'AIMessageChunk', id: answer.id, content: '', ...fields });
    return answer;
  }

  function endStep(update: Values | undefined, node = currentNode): void {
    if (!answer && !update && !uiEvents.length) return;
    const messages = [...ɵtoList(answer && toStored(answer)), ...ɵtoList(update?.[messagesKey]).map(ɵtoWireMessage)];
    const ui = uiEvents.length > 0 && { ui: uiEvents.reduce(reduceUi, ɵtoList(run.values['ui']) as Values[]) };
    run.step({ ...ui, ...update, ...(messages.length > 0 && { [messagesKey]: messages }) }, node);
    answer = undefined;
    uiEvents = [];
    step++;
  }

  function sendUiEvent(event: Values): void {
    uiEvents.push(event);
    run.emit('custom', event);
  }

  return {
    runId: run.id,
    threadId: thread.id,
    assistantId: body.assistant_id,
    input: body.input ?? null,
    resume: resumeIn(body),
    body,
    get cancelled(): boolean {
      return run.isCancelled;
    },
    enterNode: (name) =>
      play(() => {
        endStep(undefined);
        currentNode = name;
      }),
    sendTokens: (...tokens) => play(() => tokens.forEach((content) => (chunk({ content }).text += content))),
    sendReasoning: (...tokens) =>
      play(() => {
        for (const token of tokens) chunk({ additional_kwargs: { reasoning_content: token } }).reasoning += token;
      }),
    sendUsage: (input, output) =>
      play(() => {
        const sum = chunk({ usage_metadata: usageOf(input, output) }).usage;
        answer!.usage = usageOf(input + (sum?.input_tokens ?? 0), output + (sum?.output_tokens ?? 0));
      }),
    sendToolCall: (name, args = {}, id = `call_${ɵuuid()}`) =>
      play(() => {
        const piece = { id, name, args: JSON.stringify(args), index: answer?.calls.length ?? 0 };
        chunk({ tool_call_chunks: [piece] }).calls.push({ id, name, args, type: 'tool_call' });
      }).then(() => id),
    sendToolResult: (toolCallId, result, status = 'success') =>
      play(() => {
        endStep(undefined);
        const content = typeof result === 'string' ? result : JSON.stringify(result);
        const message = { type: 'tool', id: ɵuuid(), tool_call_id: toolCallId, content, status };
        stream(message, 'tools');
        endStep({ [messagesKey]: [message] }, 'tools');
      }),
    sendState: (update, node) => play(() => endStep(update as Values, node)),
    sendCustomEvent: (data) => play(() => run.emit('custom', data)),
    sendUi: (name, props = {}, { id = ɵuuid(), merge } = {}) =>
      play(() => sendUiEvent({ type: 'ui', id, name, props, metadata: { merge, id: answer?.id } })).then(() => id),
    removeUi: (id) => play(() => sendUiEvent({ type: 'remove-ui', id })),
    sendEvent: (event, data) => play(() => run.relay({ event, data })),
    interrupt: (...values) =>
      play(() => {
        endStep(undefined);
        run.pause(values.map((value) => ({ id: ɵuuid(), value })));
      }),
    breakpoint: (...nextNodes) =>
      play(() => {
        endStep(undefined);
        run.pause([], nextNodes);
      }),
    fail: (message) => play(() => run.end('error', { error: 'Error', message })),
    finish: (update) =>
      play(() => {
        endStep(update as Values | undefined);
        run.end('success');
      }),
    replay: (sse) =>
      play(() => {
        for (const event of eventsIn(sse)) if (run.isOpen) run.relay(event);
        if (run.isOpen) run.end('success');
      }),
  };
}

function toStored({ id, text, reasoning, usage, calls }: Answer): Values {
  const additional_kwargs = reasoning ? { reasoning_content: reasoning } : {};
  return { type: 'ai', id, content: text, tool_calls: calls, additional_kwargs, usage_metadata: usage };
}

function usageOf(input: number, output: number): TokenUsage {
  return { input_tokens: input, output_tokens: output, total_tokens: input + output };
}

/** As LangGraph's own reducer of UI messages. */
function reduceUi(stored: Values[], event: Values): Values[] {
  const old = stored.find(({ id }) => id === event['id']);
  if (event['type'] === 'remove-ui') return stored.filter((item) => item !== old);
  const inherited = (event['metadata'] as Values)['merge'] ? old?.['props'] : {};
  const item = { ...event, props: Object.assign({}, inherited, event['props']) };
  return old ? stored.map((other) => (other === old ? item : other)) : [...stored, item];
}

function resumeIn({ command }: RunBody): unknown {
  const answers = ɵisRecord(command?.resume) ? Object.values(command.resume) : [];
  return answers.length === 1 ? answers[0] : command?.resume;
}

function eventsIn(sse: string): StreamEvent[] {
  const reader = ɵcreateEventReader();
  // An editor may add a byte order mark, or trim the blank line that ends the last event.
  reader.feed(`${sse.replace(/^\uFEFF/, '')}\n\n`);
  const events: StreamEvent[] = [];
  for (let event; (event = reader.next());) events.push(event);
  if (!events.length) throw new Error('replay() found no event. Give it the text of a recording, not its path.');
  return events;
}
