import {
  StreamResourceError,
  type ɵAgentEvent,
  ɵasString,
  ɵdescribe,
  ɵfilterKeys,
  ɵisRecord,
  ɵtoList,
} from 'stream-resource';
import type { Copies } from '../wire/json-patch';
import { fromServer, turnStart } from '../wire/messages';
import { fromInterruptEvent, fromOutcome, type Question } from '../wire/questions';
import type { Conversation, Message, Values, WireEvent } from '../wire/types';
import { activitiesOf, stateOf, valuesOf, withoutMessages } from '../wire/values';
import { Agents } from './agents';
import { ChunkForms } from './chunk-forms';
import { MessageEvents } from './message-events';
import { type Entry, MessageLog } from './message-log';
import { Patched } from './patched';

/** Folds one run's events into the conversation, and tells them in the engine's words. No I/O. */
export class RunFold {
  /** A tool result or a snapshot has come, so the server has acted on the request. */
  hasProgressed = false;
  readonly #messagesKey: string;
  readonly #usage: Values;
  readonly #log: MessageLog;
  readonly #agents: Agents;
  readonly #messages: MessageEvents;
  readonly #chunks = new ChunkForms();
  readonly #copies: Copies = { length: 0 };
  readonly #state: Patched;
  readonly #activities = new Map<Entry, Patched>();
  /** As UI messages. Unset when they have changed. */
  #shownActivities: Values[] | undefined;
  /** Keys that a snapshot has left out. They stay until the run finishes, as the LangGraph adapter starts with `{}`. */
  #leftOut: Values = {};
  #hasNewState = false;
  readonly #interruptEvents: Question[] = [];

  constructor({ messages, state, usage, subagentCalls }: Conversation, messagesKey: string) {
    this.#messagesKey = messagesKey;
    this.#usage = usage;
    this.#log = new MessageLog(messages);
    this.#agents = new Agents(subagentCalls);
    this.#messages = new MessageEvents(this.#log, this.#agents);
    this.#state = new Patched(state, this.#copies);
  }

  /** Set if a patch did not apply, and no snapshot has made up for it. */
  get problem(): StreamResourceError | undefined {
    this.#applyPatches();
    const cause = [this.#state, ...this.#activities.values()].find(({ problem }) => problem)?.problem;
    if (cause instanceof StreamResourceError) return cause;
    const message = `The server sent a JSON Patch that does not apply: ${ɵdescribe(cause)}. It needs to send a snapshot.`;
    return cause ? new StreamResourceError('protocol', message, { cause, retryable: true }) : undefined;
  }

  /** The conversation at `RUN_FINISHED`. */
  finished(usage: unknown): Conversation {
    this.#leftOut = {};
    const conversation = this.#conversation('messages');
    return { ...conversation, usage: withUsage(this.#usage, conversation.messages, ɵtoList(usage).filter(ɵisRecord)) };
  }

  /** What is left of a run that is cut short. */
  cutShort(): Conversation {
    const conversation = this.#conversation('kept');
    const state = this.#state.read();
    const copy = ɵisRecord(state) ? ɵtoList(state[this.#messagesKey]).filter(ɵisRecord) : [];
    // The LangGraph adapter streams a result under an id that its thread does not have, and would store it twice.
    const ids = new Map(copy.map(({ id, tool_call_id }) => [tool_call_id, ɵasString(id)]));
    const messages = conversation.messages.map((message) => {
      const id = message.toolCallId && ids.get(message.toolCallId);
      return id && id !== message.id ? { ...message, id } : message;
    });
    return { ...conversation, messages };
  }

  /** The LangGraph adapter may send each in both forms. */
  interrupts(outcome: Values, messages: readonly Message[]): Question[] {
    const standard = ɵtoList(outcome['interrupts']).filter(ɵisRecord);
    return standard.length ? standard.map((interrupt) => fromOutcome(interrupt, messages)) : this.#interruptEvents;
  }

  /** Throws for an event that is out of order. */
  apply(event: WireEvent): ɵAgentEvent[] {
    const events = this.#chunks.expand(event);
    return events.length === 1 ? this.#apply(events[0]!) : events.flatMap((part) => this.#apply(part));
  }

  /** The changes that cost as much as the state or the thread is large, and so are told once for a burst of events. */
  flush(): ɵAgentEvent[] {
    const messages = this.#messages;
    if (messages.isViewBehind && !messages.isStreaming && !this.#agents.isDelegating) {
      messages.caughtUp();
      this.#hasNewState = false;
      const values = valuesOf(this.#conversation('messages'), this.#messagesKey);
      // A snapshot ends the steps in the view, but not on the server.
      return [{ type: 'snapshot', path: '', values }, ...this.#agents.steps];
    }
    if (!this.#hasNewState) return [];
    this.#hasNewState = false;
    this.#applyPatches();
    this.#shownActivities ??= activitiesOf(this.#log.messages);
    return [{ type: 'state', values: stateOf(this.#shownState, this.#shownActivities, this.#messagesKey) }];
  }

  #apply(event: WireEvent): ɵAgentEvent[] {
    return RunFold.#HANDLERS.get(event.type)?.(this, event) ?? [];
  }

  static readonly #HANDLERS = new Map<string, (fold: RunFold, event: WireEvent) => ɵAgentEvent[] | void>([
    ['TEXT_MESSAGE_START', (fold, event) => fold.#messages.start('text', event)],
    ['TEXT_MESSAGE_CONTENT', (fold, event) => fold.#messages.content('text', event)],
    ['TEXT_MESSAGE_END', (fold, event) => fold.#messages.end('text', event)],
    ['REASONING_MESSAGE_START', (fold, event) => fold.#messages.start('reasoning', event)],
    ['REASONING_MESSAGE_CONTENT', (fold, event) => fold.#messages.content('reasoning', event)],
    ['REASONING_MESSAGE_END', (fold, event) => fold.#messages.end('reasoning', event)],
    ['REASONING_ENCRYPTED_VALUE', (fold, event) => fold.#messages.encryptedValue(event)],
    ['TOOL_CALL_START', (fold, event) => fold.#messages.startCall(event)],
    ['TOOL_CALL_ARGS', (fold, event) => fold.#messages.callArguments(event)],
    ['TOOL_CALL_END', (fold, event) => fold.#messages.end('call', event)],
    ['TOOL_CALL_RESULT', (fold, event) => fold.#result(event)],
    ['MESSAGES_SNAPSHOT', (fold, event) => fold.#messagesSnapshot(event)],
    ['STATE_SNAPSHOT', (fold, event) => fold.#stateSnapshot(event)],
    ['STATE_DELTA', (fold, event) => fold.#stateDelta(event)],
    ['ACTIVITY_SNAPSHOT', (fold, event) => fold.#activitySnapshot(event)],
    ['ACTIVITY_DELTA', (fold, event) => fold.#activity(event).patch(event['patch'])],
    ['STEP_STARTED', (fold, event) => fold.#agents.startStep(event)],
    ['STEP_FINISHED', (fold, event) => fold.#agents.finishStep(event)],
    ['SUBAGENT_STARTED', (fold, event) => fold.#agents.startSubagent(event)],
    ['SUBAGENT_FINISHED', (fold, event) => fold.#agents.endSubagent(event)],
    ['SUBAGENT_ERROR', (fold, event) => fold.#agents.endSubagent(event)],
    ['CUSTOM', (fold, event) => fold.#custom(event)],
  ]);

  #result(event: WireEvent): ɵAgentEvent[] {
    this.hasProgressed = true;
    return this.#messages.result(event);
  }

  #messagesSnapshot({ messages }: WireEvent): ɵAgentEvent[] {
    if (!Array.isArray(messages)) throw new StreamResourceError('protocol', 'A MESSAGES_SNAPSHOT has no messages.');
    const given = fromServer(messages);
    this.#applyPatches();
    if (given.some(({ role }) => role === 'activity')) this.#activities.clear();
    this.#log.replaceAll(given, this.#messages.open);
    this.#shownActivities = undefined;
    this.hasProgressed = this.#messages.isViewBehind = true;
    return this.flush();
  }

  #stateSnapshot(event: WireEvent): void {
    const snapshot = event['snapshot'] ?? {};
    const before = withoutMessages(this.#shownState, this.#messagesKey);
    this.#leftOut = ɵfilterKeys(before, (key) => !Object.hasOwn(snapshot, key));
    this.#state.replace(snapshot);
    this.#hasNewState = true;
  }

  #stateDelta({ delta }: WireEvent): void {
    this.#state.patch(delta);
    this.#hasNewState = true;
  }

  get #shownState(): unknown {
    const state = this.#state.read();
    return ɵisRecord(state) ? { ...this.#leftOut, ...withoutMessages(state, this.#messagesKey) } : state;
  }

  #conversation(part: 'messages' | 'kept'): Conversation {
    this.#applyPatches();
    const { subagentCalls } = this.#agents;
    return { messages: this.#log[part], state: this.#shownState, usage: this.#usage, subagentCalls };
  }

  #activitySnapshot(event: WireEvent): void {
    if (event['replace'] === false && this.#log.find('activity', String(event['messageId']))) return;
    this.#activity(event).replace(event['content'] ?? {});
  }

  #activity({ messageId, activityType, subagentRunId }: WireEvent): Patched {
    const id = String(messageId);
    const entry =
      this.#log.find('activity', id) ??
      this.#log.add({ id, role: 'activity', content: {}, subagentRunId: ɵasString(subagentRunId) });
    const content = this.#activities.get(entry) ?? new Patched(entry.message.content, this.#copies);
    this.#activities.set(entry, content);
    this.#log.change(entry, { activityType: ɵasString(activityType) ?? entry.message.activityType });
    this.#shownActivities = undefined;
    this.#hasNewState = true;
    return content;
  }

  #applyPatches(): void {
    this.#state.read();
    for (const [entry, content] of this.#activities) {
      const value = content.read();
      if (value !== entry.message.content) this.#log.change(entry, { content: value as Values });
    }
  }

  #custom(event: WireEvent): ɵAgentEvent[] | void {
    const { name, value, subagentRunId } = event;
    if (name === 'on_interrupt') return void this.#interruptEvents.push(fromInterruptEvent(event));
    return [...this.flush(), { type: 'custom', path: this.#agents.pathOf(subagentRunId), data: { name, value } }];
  }
}

/** A run counts its tokens by model, and not by message, so its last answer gets the sum. */
function withUsage(known: Values, messages: readonly Message[], counts: readonly Values[]): Values {
  const id = messages
    .slice(turnStart(messages))
    .findLast((last) => last.role === 'assistant' && !last.subagentRunId)?.id;
  if (!id || !counts.length) return known;
  const earlier = ɵisRecord(known[id]) ? known[id] : {};
  const sum = (ours: string, theirs: string): number =>
    counts.reduce((total, count) => total + (Number(count[theirs]) || 0), Number(earlier[ours]) || 0);
  const input_tokens = sum('input_tokens', 'inputTokens');
  const output_tokens = sum('output_tokens', 'outputTokens');
  const total_tokens = Math.max(sum('total_tokens', 'totalTokens'), input_tokens + output_tokens);
  return { ...known, [id]: { input_tokens, output_tokens, total_tokens } };
}
