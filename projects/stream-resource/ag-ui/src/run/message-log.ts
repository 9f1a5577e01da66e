import { ɵuuid } from 'stream-resource';
import { pairResults, turnStart } from '../wire/messages';
import type { Call, Message } from '../wire/types';

/** A message's place in the log. The message is replaced, and never changed. */
export interface Entry {
  message: Message;
  /** What a run that is cut short keeps of it. */
  kept?: Message | undefined;
}

/**
 * The conversation while a run writes to it.
 *
 * Servers close an open message before they report an error, so its end does not show that it is whole. A run that is
 * cut short keeps only what a later tool result or snapshot has confirmed.
 */
export class MessageLog {
  #entries: Entry[] = [];
  /** By role and id, since some servers give an answer and its reasoning one id. */
  readonly #byId = new Map<string, Entry>();
  readonly #byCall = new Map<string, Entry>();
  readonly #earlierIds = new Set<string>();
  readonly #unconfirmed = new Set<Entry>();

  constructor(messages: readonly Message[]) {
    this.#index(messages.map((message) => ({ message, kept: message })));
  }

  get messages(): Message[] {
    return pairResults(this.#entries.map(({ message }) => message));
  }

  get kept(): Message[] {
    const isOrphan = ({ toolCallId = '' }: Message): boolean => {
      const owner = this.#byCall.get(toolCallId);
      return !!owner && !owner.kept?.toolCalls?.some(({ id }) => id === toolCallId);
    };
    return pairResults(this.#entries.flatMap(({ kept }) => (kept && !isOrphan(kept) ? kept : [])));
  }

  /** Only activities are found in earlier turns: a server that counts its ids from 1 would write into an old answer. */
  find(role: string, id: string): Entry | undefined {
    return this.#byId.get(`${role} ${id}`);
  }

  ownerOf(callId: string): Entry | undefined {
    return this.#byCall.get(callId);
  }

  add(message: Message): Entry {
    const entry = { message };
    this.#entries.push(entry);
    this.#byId.set(`${message.role} ${message.id}`, entry);
    this.change(entry, this.#earlierIds.has(message.id) ? { id: ɵuuid() } : {});
    return entry;
  }

  change(entry: Entry, changes: Partial<Message>): void {
    entry.message = { ...entry.message, ...changes };
    if (entry.message.role === 'activity') entry.kept = entry.message;
    else this.#unconfirmed.add(entry);
  }

  addCall(entry: Entry, call: Call): void {
    this.#byCall.set(call.id, entry);
    this.change(entry, { toolCalls: [...(entry.message.toolCalls ?? []), call] });
  }

  changeCall(entry: Entry, id: string, changed: (call: Call) => Partial<Call>): void {
    const toolCalls = entry.message.toolCalls?.map((call) => (call.id === id ? { ...call, ...changed(call) } : call));
    this.change(entry, { toolCalls });
  }

  /** The run has got past all but the messages that are still being written. */
  confirm(open: ReadonlySet<Entry>): void {
    for (const entry of this.#unconfirmed) {
      if (open.has(entry)) continue;
      entry.kept = entry.message;
      this.#unconfirmed.delete(entry);
    }
  }

  /** Takes a snapshot. Many servers store no reasoning or activities, so ours stay unless it has some. */
  replaceAll(messages: readonly Message[], open: ReadonlySet<Entry>): void {
    const roles = new Set(messages.map(({ role }) => role));
    const known = new Map(this.#entries.map((entry) => [keyOf(entry.message), entry]));
    const entries = messages.map((message) => {
      const entry = known.get(keyOf(message)) ?? { message };
      known.delete(keyOf(message));
      entry.message = message;
      return entry;
    });
    const stays = (entry: Entry): boolean =>
      open.has(entry) || (/^(reasoning|activity)$/.test(entry.message.role) && !roles.has(entry.message.role));
    this.#index(weave(this.#entries, entries, stays));
    for (const entry of this.#entries) this.#unconfirmed.add(entry);
    this.confirm(open);
  }

  #index(entries: Entry[]): void {
    this.#entries = entries;
    for (const index of [this.#byId, this.#byCall, this.#earlierIds]) index.clear();
    const start = turnStart(entries.map(({ message }) => message));
    entries.forEach((entry, at) => {
      const { id, role, toolCalls } = entry.message;
      if (at < start && role !== 'activity') return void this.#earlierIds.add(id);
      this.#byId.set(keyOf(entry.message), entry);
      for (const call of toolCalls ?? []) this.#byCall.set(call.id, entry);
    });
  }
}

function keyOf({ role, id }: Message): string {
  return `${role} ${id}`;
}

/** `next`, with the entries of `previous` that stay in their old places. A message under a new id keeps its place. */
function weave(previous: readonly Entry[], next: readonly Entry[], stays: (entry: Entry) => boolean): Entry[] {
  const positions = new Map(next.map((entry, at) => [entry, at]));
  const before = new Set(previous);
  const gaps: Entry[][] = [[], ...next.map((entry) => [entry])];
  let gap = 0;
  for (const entry of previous) {
    const at = positions.get(entry);
    const successor = next[gap];
    if (at !== undefined) gap = at + 1;
    else if (stays(entry)) gaps[gap]!.push(entry);
    else if (successor?.message.role === entry.message.role && !before.has(successor)) gap++;
  }
  return gaps.flat();
}
