import {
  asString,
  type BaseMessage,
  isRecord,
  type MessageToolCall,
  parseJson,
  toList,
  type ToolCall,
} from 'stream-resource/internal';
import { isEqual, shareFields, shareItems } from 'stream-resource/internal/client';

/** The status of the latest calls while they have no result. */
export type OpenCallStatus = 'pending' | 'interrupted' | 'cancelled';

/** Adds what the messages do not tell to the calls that wait for a result. They are not published yet. */
export type Annotate = (waiting: ToolCall[]) => void;

/** The calls of the conversation's last answer that have no result. */
export function openCallsOf(messages: readonly BaseMessage[]): MessageToolCall[] {
  const at = messages.findLastIndex(({ type, tool_calls }) => type === 'human' || tool_calls?.length);
  const answered = new Set(messages.slice(at + 1).map((message) => message.tool_call_id));
  return messages[at]?.tool_calls?.filter(({ id }) => id && !answered.has(id)) ?? [];
}

/** Pairs calls with results. Earlier turns are paired again only when they change, and not for each token. */
export class ToolCalls {
  #list: ToolCall[] = [];
  #base: readonly BaseMessage[] = [];
  /** Where the part of the base starts that the tail can still change. */
  #latestAt = 0;
  #earlier: ToolCall[] = [];
  #latest: ToolCall[] = [];
  #byKey = new Map<string | undefined, ToolCall>();

  list(
    base: readonly BaseMessage[],
    tail: readonly BaseMessage[],
    open: OpenCallStatus,
    annotate?: Annotate,
  ): ToolCall[] {
    const known = this.#byKey;
    const reuse = (fresh: ToolCall): ToolCall => {
      const old = known.get(fresh.key);
      // A committed message repeats what has streamed. Growing arguments are not compared, as that costs for each token.
      const call = fresh.status !== 'streaming' && isEqual(old, fresh) ? old! : shareFields(old, fresh);
      this.#byKey.set(call.key, call);
      return call;
    };
    let earlier = this.#earlier;
    if (base !== this.#base) {
      this.#byKey = new Map();
      this.#base = base;
      this.#latestAt = firstOpenAt(base);
      earlier = shareItems(earlier, pair(base.slice(0, this.#latestAt), 'cancelled').map(reuse));
    }
    const fresh = pair(base.slice(this.#latestAt).concat(tail), open);
    if (open !== 'cancelled') annotate?.(fresh.filter(({ status }) => status === open));
    const latest = fresh.map(reuse);
    if (earlier !== this.#earlier || shareItems(this.#latest, latest) === latest) {
      this.#list = shareItems(this.#list, earlier.concat(latest));
      this.#earlier = earlier;
      this.#latest = latest;
    }
    return this.#list;
  }
}

function pair(messages: readonly BaseMessage[], open: OpenCallStatus): ToolCall[] {
  const calls: ToolCall[] = [];
  // From the end, since a provider may use an id again in a later answer.
  const results = new Map<string | undefined, BaseMessage>();
  for (let at = messages.length; at--;) {
    const message = messages[at]!;
    if (message.type === 'tool') results.set(message.tool_call_id, message);
    if (startsTurn(message)) open = 'cancelled';
    if (!message.tool_calls?.length && !message.invalid_tool_calls?.length) continue;
    for (const call of callsIn(message, open).reverse()) {
      const result = (call.result = results.get(call.id));
      results.delete(call.id);
      if (result && call.status !== 'error') call.status = statusOf(result);
      calls.push(call);
    }
  }
  return calls.reverse();
}

function statusOf({ id, status, text }: BaseMessage): ToolCall['status'] {
  // `closeToolCalls` wrote this result, in the place of one that never came.
  if (String(id).startsWith('closed-')) return 'cancelled';
  return status === 'error' || isOnlyAnError(text) ? 'error' : 'done';
}

/** Whether a result is only `{ "error": "…" }`. A graph stores a browser tool's failure so, as a success. */
function isOnlyAnError(result: string): boolean {
  const parsed = /^\{\s*"error"\s*:\s*"/.test(result) && parseJson(result);
  return isRecord(parsed) && Object.keys(parsed).length === 1;
}

/** A message's calls, without results. What a provider runs by itself leaves entries that have no name. */
function callsIn(message: BaseMessage, open: OpenCallStatus): ToolCall[] {
  const { key: messageKey, delivery, tool_calls = [], invalid_tool_calls } = message;
  const status = delivery === 'streaming' ? delivery : delivery === 'done' ? open : 'cancelled';
  const calls = new Map<string, ToolCall>();
  const add = ({ id, name }: { id?: string; name?: string }, args: ToolCall['args'], rawArgs?: string): void => {
    // By id where that is unique, as a call that turns out to be invalid changes its place.
    let key = `${messageKey}:${id}`;
    if (!id || calls.has(key)) key = `${messageKey}#${calls.size}`;
    if (!name) return;
    const call: ToolCall = { key, messageKey, id: id ?? key, name, args, status, result: undefined };
    calls.set(key, rawArgs === undefined ? call : { ...call, status: 'error', rawArgs });
  };
  for (const call of tool_calls) add(call, call.args);
  for (const call of toList(invalid_tool_calls).filter(isRecord)) add(call, {}, asString(call['args']) ?? '');
  return [...calls.values()];
}

/** The position of the first message of the last turn whose calls lack a result, or the end of the list. */
function firstOpenAt(messages: readonly BaseMessage[]): number {
  const answered = new Set<string | undefined>();
  let first = messages.length;
  for (let at = first; at-- && !startsTurn(messages[at]!);) {
    const { type, tool_call_id, tool_calls } = messages[at]!;
    if (type === 'tool') answered.add(tool_call_id);
    if (tool_calls?.filter(({ id }) => !answered.delete(id)).length) first = at;
  }
  // A result must not be parted from its call.
  while (first < messages.length && first > 0 && messages[first - 1]!.tool_calls?.length) first--;
  return first;
}

/** A message that failed to send does not move the conversation on. */
function startsTurn({ type, delivery }: BaseMessage): boolean {
  return type === 'human' && delivery !== 'failed';
}
