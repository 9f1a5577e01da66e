import { pairResults, turnStart } from '../conversation/messages';
import type { ProtocolCall as Call, ProtocolMessage as Message } from '../conversation/types';
import { fileNameOf, isEqual, uuid } from '../engine';

/** A message's place in the log. A message that has left the log is replaced, and never changed. */
export interface LogEntry {
  message: Message;
  /** What a run that is cut short keeps of it. */
  kept?: Message | undefined;
  /** It was there before this run. */
  isEarlier?: boolean;
  /** The copy that has not left the log, to which tokens are added in place. */
  draft?: Message | undefined;
}

/**
 * The conversation while a run writes to it.
 *
 * Servers close an open message before they report an error, so its end does not show that it is whole. A run that is
 * cut short keeps only what a later tool result or snapshot has confirmed.
 */
export class MessageLog {
  #entries: LogEntry[] = [];
  /** The latest under each role and id, since some servers give an answer and its reasoning one id. */
  readonly #byId = new Map<string, LogEntry>();
  /** The latest call under each id. */
  readonly #byCall = new Map<string | undefined, { owner: LogEntry; result?: LogEntry }>();
  readonly #takenIds = new Map<string, LogEntry>();
  readonly #unconfirmed = new Set<LogEntry>();
  readonly #lastOfAgent = new Map<string | undefined, LogEntry>();

  constructor(messages: readonly Message[]) {
    this.#index(messages.map((message) => ({ message, kept: message, isEarlier: true })));
  }

  get messages(): Message[] {
    for (const entry of this.#unconfirmed) entry.draft = undefined;
    return pairResults(this.#entries.map(({ message }) => message));
  }

  get kept(): Message[] {
    const isOrphan = (entry: LogEntry): boolean => {
      const { toolCallId } = entry.message;
      const call = this.#byCall.get(toolCallId);
      return call?.result === entry && !call.owner.kept?.toolCalls?.some(({ id }) => id === toolCallId);
    };
    return pairResults(this.#entries.filter((entry) => entry.kept && !isOrphan(entry)).map(({ kept }) => kept!));
  }

  /** Only activities are found in earlier turns: a server that counts its ids from 1 would write into an old answer. */
  find(role: string, id: string | undefined): LogEntry | undefined {
    return this.#byId.get(`${role} ${id}`);
  }

  /** The agent's newest message, apart from activities. */
  lastOf(agent: string | undefined): LogEntry | undefined {
    return this.#lastOfAgent.get(agent);
  }

  callOf(id: string): { owner: LogEntry; result?: LogEntry } | undefined {
    return this.#byCall.get(id);
  }

  /** A message whose id is taken gets another, and is still found under the one that the server gave. */
  add(message: Message): LogEntry {
    const other = message.role === 'activity' ? undefined : this.#takenIds.get(message.id);
    const isItsAnswer = message.role === 'assistant' && other?.message.role === 'reasoning' && !other.isEarlier;
    const entry = { message: other && !isItsAnswer ? { ...message, id: uuid() } : message };
    this.#entries.push(entry);
    this.#note(entry, keyOf(message));
    this.change(entry, {});
    return entry;
  }

  change(entry: LogEntry, changes: Partial<Message>): void {
    entry.message = { ...entry.message, ...changes };
    if (entry.message.role === 'activity') entry.kept = entry.message;
    else this.#unconfirmed.add(entry);
  }

  append(entry: LogEntry, text: string): void {
    if (entry.draft !== entry.message) {
      const { content } = entry.message;
      this.change(entry, { content: typeof content === 'string' ? content : '' });
      entry.draft = entry.message;
    }
    (entry.draft.content as string) += text;
  }

  /** Changes a message without putting in doubt what has been confirmed of it. */
  annotate(entry: LogEntry, changed: (message: Message) => Partial<Message>): void {
    const isConfirmed = entry.kept === entry.message;
    entry.message = { ...entry.message, ...changed(entry.message) };
    if (isConfirmed) entry.kept = entry.message;
  }

  addCall(entry: LogEntry, call: Call): void {
    this.#byCall.set(call.id, { owner: entry });
    this.change(entry, { toolCalls: [...(entry.message.toolCalls ?? []), call] });
  }

  /** The run has got past all but the messages that are still being written. */
  confirm(open: ReadonlySet<LogEntry>): void {
    for (const entry of this.#unconfirmed) {
      if (open.has(entry)) {
        // A call that has its result has had its effect, though the call beside it is still streaming.
        const toolCalls = entry.message.toolCalls?.filter(({ id }) => this.#byCall.get(id)?.result);
        if (toolCalls?.length) entry.kept = { ...entry.message, toolCalls };
      } else {
        entry.kept = entry.message;
        entry.draft = undefined;
        this.#unconfirmed.delete(entry);
      }
    }
  }

  /** Takes a snapshot. Many servers store no reasoning or activities, so ours stay unless it has some. */
  replaceAll(messages: readonly Message[], open: ReadonlySet<LogEntry>, tools: readonly string[]): void {
    const roles = new Set(messages.map(({ role }) => role));
    const known = new Map([...this.#entries].reverse().map((entry) => [keyOf(entry.message), entry]));
    const entries = messages.map((message) => {
      const entry = known.get(keyOf(message)) ?? { message };
      known.delete(keyOf(message));
      entry.message = restated(entry.message, open.has(entry) ? withPageCalls(entry.message, message, tools) : message);
      return entry;
    });
    const stays = (entry: LogEntry): boolean =>
      open.has(entry) || (/^(reasoning|activity)$/.test(entry.message.role) && !roles.has(entry.message.role));
    this.#index(weave(this.#entries, entries, stays));
    for (const entry of this.#entries) this.#unconfirmed.add(entry);
    this.confirm(open);
  }

  #index(entries: LogEntry[]): void {
    this.#entries = entries;
    for (const index of [this.#byId, this.#byCall, this.#takenIds, this.#lastOfAgent]) index.clear();
    const start = turnStart(entries.map(({ message }) => message));
    entries.forEach((entry, at) => {
      if (at < start && entry.message.role !== 'activity') this.#takenIds.set(entry.message.id, entry);
      else this.#note(entry, keyOf(entry.message));
    });
  }

  #note(entry: LogEntry, key: string): void {
    const { id, role, toolCalls = [], toolCallId, subagentRunId } = entry.message;
    this.#byId.set(key, entry);
    if (role === 'activity') return;
    this.#takenIds.set(id, entry);
    this.#lastOfAgent.set(subagentRunId, entry);
    for (const call of toolCalls) this.#byCall.set(call.id, { owner: entry });
    const answered = this.#byCall.get(toolCallId);
    if (answered) answered.result = entry;
  }
}

export function withCall(message: Message, id: string, changed: (call: Call) => Partial<Call>): Partial<Message> {
  return { toolCalls: message.toolCalls?.map((call) => (call.id === id ? { ...call, ...changed(call) } : call)) };
}

function keyOf({ role, id }: Message): string {
  return `${role} ${id}`;
}

/** A server's copy of a message, with what only the page knows of it. Strands' copy lacks the user's attachments. */
function restated(ours: Message, theirs: Message): Message {
  const hasFiles = ({ content }: Message): boolean =>
    Array.isArray(content) && content.some((part) => part && (part.source ?? fileNameOf({ ...part })));
  let message = theirs;
  if (ours.role === 'user' && hasFiles(ours) && !hasFiles(theirs)) message = { ...message, content: ours.content };
  if (ours.isRejected) message = { ...message, isRejected: true };
  // The same object costs nothing more to keep, and its row is not built again.
  return isEqual(ours, message) ? ours : message;
}

/** Strands' copy of a message may leave out a browser tool's call that is still streaming, which would then never run. */
function withPageCalls(ours: Message, theirs: Message, tools: readonly string[]): Message {
  const listed = theirs.toolCalls ?? [];
  const missing = ours.toolCalls?.filter(
    ({ id, function: { name } }) => tools.includes(name) && !listed.some((call) => call.id === id),
  );
  return missing?.length ? { ...theirs, toolCalls: [...listed, ...missing] } : theirs;
}

/** `next`, with the entries of `previous` that stay in their old places. A message under a new id keeps its place. */
function weave(
  previous: readonly LogEntry[],
  next: readonly LogEntry[],
  stays: (entry: LogEntry) => boolean,
): LogEntry[] {
  const positions = new Map(next.map((entry, at) => [entry, at]));
  const before = new Set(previous);
  const gaps: LogEntry[][] = [[], ...next.map((entry) => [entry])];
  let gap = 0;
  for (const entry of previous) {
    const at = positions.get(entry);
    const successor = next[gap];
    if (at !== undefined) gap = at + 1;
    else if (stays(entry)) gaps[gap]!.push(entry);
    else if (successor?.message.role === entry.message.role && !before.has(successor)) {
      if (entry.message.isRejected) successor.message = restated(entry.message, successor.message);
      gap++;
    }
  }
  return gaps.flat();
}
