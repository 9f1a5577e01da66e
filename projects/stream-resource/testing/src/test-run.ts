import type { RunBody, StreamEvent } from 'stream-resource';
import { toList, uuid } from 'stream-resource/internal';
import { createEventReader, toWireMessage } from 'stream-resource/internal/client';
import type { TestRunRecord } from './run-record';
import { pageIn, resumeIn } from './run-request';
import { Speaker } from './speaker';
import type { Values } from './stored-thread';
import { SubAgent } from './sub-agent';

/** A run that the app has started. The test plays the graph. Each method resolves once the signals have changed. */
export interface TestRun {
  readonly runId: string;
  readonly threadId: string;
  readonly assistantId: string;
  /** What `submit()` sent. `null` for a resume or a regeneration. */
  readonly input: Record<string, unknown> | null;
  /** The answer that it gives to an interrupt. Where it answers several, an object of them by id. */
  readonly resume: unknown;
  /** What `pageContext()` has told it, by description. Text that is JSON is parsed. */
  readonly pageContext: Record<string, unknown>;
  /** The names of the tools that `pageTool()` has offered it. */
  readonly pageTools: readonly string[];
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
  /** Stores the answer so far, and sends what the call's tool yields. The ref needs `toolProgress`. */
  sendToolProgress(toolCallId: string, data: unknown): Promise<void>;
  /** Stores the answer so far, and starts a sub-agent for one of its calls, or carries on with one that was paused. */
  startSubAgent(toolCallId: string, label?: string): Promise<TestSubAgent>;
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
  /** Calls a page tool or a browser tool, ends the run, and resolves to the call's id. The next run's `resume` is the result. */
  callPageTool(name: string, args?: object): Promise<string>;
  /** Ends the run at a static breakpoint before these nodes. */
  breakpoint(nextNode: string, ...more: string[]): Promise<void>;
  /** Ends the run with the graph's error. What has streamed in this step is not stored. */
  fail(message: string): Promise<void>;
  /** Stores the answer, with `update` if given, and ends the run. */
  finish(update?: object): Promise<void>;
  /** Sends the events of a recorded `text/event-stream` body, and ends the run as the recording does. */
  replay(sse: string): Promise<void>;
}

type Speech = Pick<
  TestRun,
  'sendTokens' | 'sendReasoning' | 'sendUsage' | 'sendToolCall' | 'sendToolResult' | 'sendToolProgress'
>;

/** An agent inside a tool call, as `subgraphs()` shows it. Several can be at work at once. */
export interface TestSubAgent extends Speech {
  /** Ends the run at an interrupt of this sub-agent. */
  interrupt(value: unknown): Promise<void>;
  /** Ends it, and gives its call a result. Default: its last answer. */
  finish(result?: unknown): Promise<void>;
}

type Play = (action: () => void) => Promise<void>;

export function createTestRun(run: TestRunRecord, settle: () => Promise<void>): TestRun {
  const { body, thread } = run;
  const { messagesKey } = thread;
  const speaker = new Speaker(run);
  let uiEvents: Values[] = [];
  /** Of the sub-agents that have finished. Their step lasts until the root graph goes on. */
  const results: Values[] = [];

  /** Checks at the call, so that a mistake throws there even if nothing awaits it. */
  function play(action: () => void): Promise<void> {
    if (!run.isOpen)
      throw new Error(`The run has ${run.isCancelled ? 'been cancelled' : 'ended'}, so it can send nothing.`);
    action();
    return settle();
  }

  function endStep(update?: Values, node = results.length ? 'tools' : speaker.node): void {
    const messages = [...results.splice(0), ...speaker.endStep(), ...toList(update?.[messagesKey]).map(toWireMessage)];
    if (!messages.length && !update && !uiEvents.length) return;
    const ui = uiEvents.length > 0 && { ui: uiEvents.reduce(reduceUi, toList(run.values['ui']) as Values[]) };
    run.step({ ...ui, ...update, ...(messages.length > 0 && { [messagesKey]: messages }) }, node);
    uiEvents = [];
  }

  /** The root graph speaks again only once the sub-agents' step has ended. */
  function speak(action: () => void): Promise<void> {
    return play(() => {
      if (results.length) endStep();
      action();
    });
  }

  function endAnswer(): void {
    if (speaker.answerId) endStep();
  }

  function startSubAgent(toolCallId: string, label?: string): Promise<TestSubAgent> {
    let sub!: SubAgent;
    const started = play(() => {
      endAnswer();
      sub = new SubAgent(run, toolCallId, label);
    });
    return started.then(() => ({
      ...createSpeech(sub.speaker, play, (stored, node) => sub.endStep(stored, node)),
      interrupt: (value) =>
        play(() => {
          sub.endStep();
          const interrupts = [{ id: uuid(), value }];
          sub.speaker.send('updates', { __interrupt__: interrupts });
          run.keep(results.splice(0));
          run.pause(interrupts);
        }),
      finish: (result) => play(() => results.push(sub.finish(speaker, result)) && run.finishTask(sub.taskId)),
    }));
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
    ...pageIn(body),
    body,
    get cancelled(): boolean {
      return run.isCancelled;
    },
    enterNode: (name) =>
      play(() => {
        endStep();
        speaker.node = name;
      }),
    ...createSpeech(speaker, speak, (stored, node) => endStep(stored && { [messagesKey]: stored }, node)),
    sendToolProgress: (toolCallId, data) => play(() => sendProgress(speaker, endAnswer, toolCallId, data)),
    startSubAgent,
    sendState: (update, node) => play(() => endStep(update as Values, node)),
    sendCustomEvent: (data) => play(() => run.emit('custom', data)),
    sendUi: (name, props = {}, { id = uuid(), merge } = {}) =>
      play(() => sendUiEvent({ type: 'ui', id, name, props, metadata: { merge, id: speaker.answerId } })).then(
        () => id,
      ),
    removeUi: (id) => play(() => sendUiEvent({ type: 'remove-ui', id })),
    sendEvent: (event, data) => play(() => run.relay({ event, data })),
    interrupt: (...values) =>
      play(() => {
        endStep();
        run.pause(values.map((value) => ({ id: uuid(), value })));
      }),
    callPageTool(name, args = {}) {
      const toolCall = { id: `call_${uuid()}`, name, args };
      return speak(() => {
        speaker.call(name, args, toolCall.id);
        endStep();
        run.pause([{ id: uuid(), value: { type: 'tool', toolCall } }]);
      }).then(() => toolCall.id);
    },
    breakpoint: (...nextNodes) =>
      play(() => {
        endStep();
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

function createSpeech(speaker: Speaker, play: Play, endStep: (results?: Values[], node?: string) => void): Speech {
  return {
    sendTokens: (...tokens) => play(() => speaker.tokens(tokens)),
    sendReasoning: (...tokens) => play(() => speaker.reasoning(tokens)),
    sendUsage: (input, output) => play(() => speaker.usage(input, output)),
    sendToolCall: (name, args = {}, id = `call_${uuid()}`) => play(() => speaker.call(name, args, id)).then(() => id),
    sendToolResult: (toolCallId, result, status = 'success') =>
      play(() => {
        endStep();
        endStep([speaker.result(toolCallId, result, status)], 'tools');
      }),
    sendToolProgress: (toolCallId, data) => play(() => sendProgress(speaker, endStep, toolCallId, data)),
  };
}

function sendProgress(speaker: Speaker, endAnswer: () => void, toolCallId: string, data: unknown): void {
  endAnswer();
  speaker.send('tools', { event: 'on_tool_event', toolCallId, data });
}

/** As LangGraph's own reducer of UI messages. */
function reduceUi(stored: Values[], event: Values): Values[] {
  const old = stored.find(({ id }) => id === event['id']);
  if (event['type'] === 'remove-ui') return stored.filter((item) => item !== old);
  const inherited = (event['metadata'] as Values)['merge'] ? old?.['props'] : {};
  const item = { ...event, props: Object.assign({}, inherited, event['props']) };
  return old ? stored.map((other) => (other === old ? item : other)) : [...stored, item];
}

function eventsIn(sse: string): StreamEvent[] {
  const reader = createEventReader();
  // An editor may add a byte order mark, or trim the blank line that ends the last event.
  reader.feed(`${sse.replace(/^\uFEFF/, '')}\n\n`);
  const events: StreamEvent[] = [];
  for (let event; (event = reader.next());) events.push(event);
  if (!events.length) throw new Error('replay() found no event. Give it the text of a recording, not its path.');
  return events;
}
