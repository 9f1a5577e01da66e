import type { BaseMessage, MessageToolCall } from '../protocol/messages';
import type { ToolCall } from '../protocol/progress';
import { isEqual, shareFields, shareItems } from './share';

/** The status of the latest calls while they have no result. */
export type OpenCallStatus = 'pending' | 'interrupted' | 'cancelled';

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
  #byKey = new Map<string, ToolCall>();

  list(base: readonly BaseMessage[], tail: readonly BaseMessage[], open: OpenCallStatus): ToolCall[] {
    const known = this.#byKey;
    let earlier = this.#earlier;
    if (base !== this.#base) {
      this.#byKey = new Map();
      this.#base = base;
      this.#latestAt = firstOpenAt(base);
      earlier = shareItems(earlier, this.#pair(base.slice(0, this.#latestAt), 'cancelled', known));
    }
    const latest = this.#pair(base.slice(this.#latestAt).concat(tail), open, known);
    if (earlier !== this.#earlier || shareItems(this.#latest, latest) === latest) {
      this.#list = shareItems(this.#list, earlier.concat(latest));
      this.#earlier = earlier;
      this.#latest = latest;
    }
    return this.#list;
  }

  #pair(messages: readonly BaseMessage[], open: OpenCallStatus, known: Map<string, ToolCall>): ToolCall[] {
    const calls: ToolCall[] = [];
    // From the end, since a provider may use an id again in a later answer.
    const results = new Map<string | undefined, BaseMessage>();
    for (let at = messages.length; at--;) {
      const message = messages[at]!;
      if (message.type === 'tool') results.set(message.tool_call_id, message);
      if (startsTurn(message)) open = 'cancelled';
      for (let index = message.tool_calls?.length ?? 0; index--;) {
        const key = `${message.key}:${index}`;
        const { id, name, args } = message.tool_calls![index]!;
        const result = results.get(id);
        results.delete(id);
        const status = statusOf(message, result, open);
        const old = known.get(key);
        const fresh = shareFields(old, { key, messageKey: message.key, id: id ?? key, name, args, status, result });
        // A committed message repeats what has streamed. Growing arguments are not compared, as that costs for each token.
        const call = status !== 'streaming' && isEqual(old, fresh) ? old! : fresh;
        this.#byKey.set(key, call);
        calls.push(call);
      }
    }
    return calls.reverse();
  }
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

function statusOf(
  { delivery }: BaseMessage,
  result: BaseMessage | undefined,
  open: OpenCallStatus,
): ToolCall['status'] {
  if (result) return result.status === 'error' ? 'error' : 'done';
  return delivery === 'streaming' ? delivery : delivery === 'done' ? open : 'cancelled';
}
