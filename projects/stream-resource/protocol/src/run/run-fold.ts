import { StreamResourceError } from 'stream-resource';
import type { Copies } from '../conversation/json-patch';
import { fromServer, turnStart } from '../conversation/messages';
import type { Asking } from '../conversation/questions';
import type { Conversation, ProtocolMessage as Message } from '../conversation/types';
import { activitiesOf, stateOf, valuesOf, withoutMessages } from '../conversation/values';
import { type AgentEvent, describe, filterKeys, getOwn, isRecord, type Values } from '../engine';
import type { EventOf, ProtocolEvent } from '../events';
import { Agents } from './agents';
import { MessageEvents } from './message-events';
import { type LogEntry, MessageLog } from './message-log';
import { Patched } from './patched';
import { StreamingRows } from './rows';

/** Folds one run's events into the conversation, and tells them in the engine's words. No I/O. */
export class RunFold {
  /** A tool result or a snapshot has come, so the server has acted on the request. */
  hasProgressed = false;
  hasSnapshot = false;
  readonly asked: Asking[] = [];
  readonly #messagesKey: string;
  readonly #toolNames: readonly string[];
  readonly #usage: Values;
  readonly #counts: EventOf<'usage'>[] = [];
  readonly #log: MessageLog;
  readonly #agents: Agents;
  readonly #rows: StreamingRows;
  readonly #messages: MessageEvents;
  readonly #copies: Copies = { length: 0 };
  readonly #state: Patched;
  readonly #activities = new Map<LogEntry, Patched>();
  /** As UI messages. Unset when they have changed. */
  #shownActivities: Values[] | undefined;
  /** Keys that a snapshot has left out. They stay until the run finishes, as the LangGraph adapter starts with `{}`. */
  #leftOut: Values | undefined;
  #hasNewState = false;

  /** @param rejected The ids of the calls that the user has refused. */
  constructor(
    start: Conversation,
    { messagesKey, toolNames }: { messagesKey: string; toolNames: string[] },
    rejected: Iterable<string | undefined>,
  ) {
    this.#messagesKey = messagesKey;
    this.#toolNames = toolNames;
    this.#usage = start.usage;
    this.#log = new MessageLog(start.messages);
    this.#agents = new Agents(start.subagentCalls);
    this.#rows = new StreamingRows(this.#agents);
    this.#messages = new MessageEvents(this.#log, this.#rows, this.#agents, rejected);
    this.#state = new Patched(start.state, this.#copies);
  }

  /** Set if a patch did not apply, and no snapshot has made up for it. */
  get problem(): StreamResourceError | undefined {
    this.#applyPatches();
    const cause = [this.#state, ...this.#activities.values()].find(({ problem }) => problem)?.problem;
    if (cause instanceof StreamResourceError) return cause;
    const message = `The server sent a JSON Patch that does not apply: ${describe(cause)}. It needs to send a snapshot.`;
    return cause ? new StreamResourceError('protocol', message, { cause, retryable: true }) : undefined;
  }

  /** The conversation at the run's end. */
  finished(): Conversation {
    this.#leftOut = undefined;
    const conversation = this.#conversation('messages');
    return { ...conversation, usage: withUsage(this.#usage, conversation.messages, this.#counts) };
  }

  /** What is left if the run is cut short now. */
  confirmed(): Conversation {
    return this.#conversation('kept');
  }

  /** Throws for an event that is out of order. */
  apply(event: ProtocolEvent): AgentEvent[] | void {
    switch (event.type) {
      case 'text':
      case 'reasoning':
        return this.#messages.text(event);
      case 'state-patch':
        this.#hasNewState = true;
        return this.#state.patch(event.patch);
      case 'tool-call':
        return this.#messages.call(event);
      case 'done':
        return this.#messages.done(event);
      case 'tool-result':
        this.hasProgressed = true;
        return this.#messages.result(event);
      case 'tool-progress':
        return [
          ...this.flush(),
          { type: 'progress', path: this.#agents.pathOf(event.agent), toolCallId: event.callId, data: event.data },
        ];
      case 'source':
      case 'file':
        return this.#messages.attach(event);
      case 'keep':
        return this.#messages.keep(event);
      case 'messages':
        return this.#replaceMessages(fromServer(event.messages));
      case 'state':
        return this.#replaceState(event.state ?? {});
      case 'ui':
        return this.#ui(event);
      case 'step':
        return this.#agents.step(event);
      case 'agent':
        return this.#agents.subagent(event);
      case 'interrupt':
      case 'approval':
      case 'page-call':
        return void this.asked.push(event);
      case 'usage':
        return void this.#counts.push(event);
      case 'custom':
        return [...this.flush(), { type: 'custom', path: this.#agents.pathOf(event.agent), data: event.data }];
    }
  }

  /** The changes that cost as much as the state or the thread is large, and so are told once for a burst of events. */
  flush(): AgentEvent[] {
    const rows = this.#rows;
    // A snapshot would end the rows that are streaming.
    if (rows.isViewBehind && !this.#agents.isDelegating && ![...this.#messages.open].some((entry) => rows.has(entry))) {
      rows.caughtUp();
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

  #replaceMessages(messages: Message[]): AgentEvent[] {
    this.#applyPatches();
    if (messages.some(({ role }) => role === 'activity')) this.#activities.clear();
    this.#log.replaceAll(messages, this.#messages.open, this.#toolNames);
    this.#messages.markRejected();
    this.#shownActivities = undefined;
    this.hasProgressed = this.hasSnapshot = this.#rows.isViewBehind = true;
    return this.flush();
  }

  #replaceState(state: NonNullable<unknown>): void {
    const before = withoutMessages(this.#shownState, this.#messagesKey);
    const leftOut = filterKeys(before, (key) => !Object.hasOwn(state, key));
    this.#leftOut = Object.keys(leftOut).length ? leftOut : undefined;
    this.#state.replace(state);
    this.#hasNewState = true;
  }

  get #shownState(): unknown {
    const state = this.#state.read();
    if (!isRecord(state)) return state;
    const own = withoutMessages(state, this.#messagesKey);
    return this.#leftOut ? { ...this.#leftOut, ...own } : own;
  }

  #conversation(part: 'messages' | 'kept'): Conversation {
    this.#applyPatches();
    const { subagentCalls } = this.#agents;
    return { messages: this.#log[part], state: this.#shownState, usage: this.#usage, subagentCalls };
  }

  #ui({ id, name, props, patch, ifNew, agent }: EventOf<'ui'>): void {
    const known = this.#log.find('activity', id);
    if (known && ifNew) return;
    const entry = known ?? this.#log.add({ id, role: 'activity', content: {}, subagentRunId: agent });
    const content = this.#activities.get(entry) ?? new Patched(entry.message.content, this.#copies);
    this.#activities.set(entry, content);
    this.#log.change(entry, { activityType: name ?? entry.message.activityType });
    if (props) content.replace(props);
    if (patch !== undefined) content.patch(patch);
    this.#shownActivities = undefined;
    this.#hasNewState = true;
  }

  #applyPatches(): void {
    this.#state.read();
    for (const [entry, content] of this.#activities) {
      const value = content.read();
      if (value !== entry.message.content) this.#log.change(entry, { content: value as Values });
    }
  }
}

/** A run counts its tokens by model, and not by message, so its last answer gets the sum. */
function withUsage(known: Values, messages: readonly Message[], counts: readonly EventOf<'usage'>[]): Values {
  const id = messages
    .slice(turnStart(messages))
    .findLast((last) => last.role === 'assistant' && !last.subagentRunId)?.id;
  if (!id || !counts.length) return known;
  const earlier = (getOwn(known, id) ?? {}) as Values;
  const sum = (ours: string, theirs: 'inputTokens' | 'outputTokens' | 'totalTokens'): number =>
    counts.reduce((total, count) => total + (Number(count[theirs]) || 0), Number(earlier[ours]) || 0);
  const input_tokens = sum('input_tokens', 'inputTokens');
  const output_tokens = sum('output_tokens', 'outputTokens');
  const total_tokens = Math.max(sum('total_tokens', 'totalTokens'), input_tokens + output_tokens);
  return { ...known, [id]: { input_tokens, output_tokens, total_tokens } };
}
