// Model providers refuse a conversation in which a tool call has no result, as after Stop in a tool.
import { type BaseMessage, toList, type Values } from 'stream-resource/internal';
import { fieldsOf, idOf, pendingWritesOf, REMOVE_ALL, toMessage, toWireMessage } from 'stream-resource/internal/client';
import type { Submission } from '../outbox/entry';
import { isFork } from '../outbox/rules';
import type { Parts } from '../parts';

/** The input of a new turn, with a result for each call in the thread that has none. */
export async function withClosedCalls(
  parts: Parts,
  entry: Submission,
  input: Values,
  signal: AbortSignal,
): Promise<Values> {
  const { link, model, history } = parts;
  const { transcript, messagesKey } = model.conversation;
  const stored = transcript.messages;
  const given = toList(input[messagesKey]);
  const at = Math.max(
    0,
    given.findIndex((message) => idOf(message) === entry.messages[0]!.id),
  );
  const results = missingResults([...stored, ...entry.messages]);
  const isFurtherBack = [...results.keys()].some((position) => position < stored.length);
  if (isFurtherBack && !isFork(entry) && link.can('snapshot') && mergesById(transcript.raw, given[at])) {
    // A reducer cannot insert, so the list is written anew. It is fetched first, in case another client has added to it.
    const { values } = await link.call('snapshot', { checkpointId: history.viewed }, signal);
    const all = [...toList(values[messagesKey]).map(toWireMessage), ...given.slice(at)];
    return { ...input, [messagesKey]: [{ type: 'remove', id: REMOVE_ALL }, ...withResults(all)] };
  }
  // Where input replaces the list, apps send all of it.
  if (at >= stored.length) return { ...input, [messagesKey]: withResults(given) };
  // New input discards the writes of the unfinished step, among which may be calls and their results.
  const writes = isFork(entry) ? [] : pendingWritesOf(model.head);
  const unsaved = new Set(writes.flatMap((write) => toList(write[messagesKey]).map(idOf)));
  const finished = stored
    .filter(({ type, id, tool_calls }) => (type === 'tool' || tool_calls?.length) && id && unsaved.has(id))
    .map(toWireMessage);
  const last = [...results].flatMap(([position, missing]) => (position < stored.length ? [] : missing));
  return { ...input, [messagesKey]: [...given.slice(0, at), ...finished, ...last, ...given.slice(at)] };
}

/** `add_messages` gives each message an id and LangChain's fields. A reducer that only appends stores it as it was sent. */
function mergesById(stored: readonly unknown[], sent: unknown): boolean {
  const isNormalised = (message: unknown): boolean => !!idOf(message) && 'response_metadata' in fieldsOf(message);
  return stored.every(isNormalised) && !isNormalised(sent);
}

function withResults(list: readonly unknown[]): unknown[] {
  const results = missingResults(list.map((raw) => toMessage(raw, '')));
  return list.flatMap((raw, at) => [...(results.get(at) ?? []), raw]);
}

/** By the position of the message before which they belong. */
function missingResults(messages: readonly BaseMessage[]): Map<number, Values[]> {
  const results = new Map<number, Values[]>();
  messages.forEach(({ id: callerId, tool_calls: calls }, at) => {
    if (!calls?.length) return;
    let end = at + 1;
    const answered = new Set<string | undefined>();
    for (let next = end; next < messages.length && messages[next]!.type !== 'ai'; next++) {
      answered.add(messages[next]!.tool_call_id);
      if (end === next && messages[next]!.type === 'tool') end++;
    }
    const missing = calls
      .filter(({ id }) => id && !answered.has(id))
      .map(({ id, name }) => ({
        type: 'tool',
        // Made of the call's id, so that a second try replaces the first.
        id: `closed-${callerId ?? at}-${id}`,
        tool_call_id: id,
        name,
        status: 'error',
        content: 'This tool call was cancelled before it returned a result.',
      }));
    if (missing.length) results.set(end, missing);
  });
  return results;
}
