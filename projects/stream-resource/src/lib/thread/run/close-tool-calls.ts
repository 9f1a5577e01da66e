import { toList, type Values } from '../../protocol/json';
import type { BaseMessage } from '../../protocol/messages';
import type { Conversation } from '../../state/conversation';
import { idOf, toWireMessage } from '../../state/message';
import { openCallsOf } from '../../state/tool-calls';

/**
 * Puts a result for each call that has none before the new messages of an input.
 *
 * @param discarded The writes of the unfinished step. New input discards them, results of finished calls included.
 */
export function withClosedCalls(
  input: Values,
  messages: readonly BaseMessage[],
  { transcript, messagesKey }: Conversation,
  discarded: readonly Values[],
): Values {
  const stored = transcript.messages;
  const given = toList(input[messagesKey]);
  const unsaved = new Set(discarded.flatMap((write) => toList(write[messagesKey]).map(idOf)));
  const finished = stored.filter(({ type, id }) => type === 'tool' && id && unsaved.has(id)).map(toWireMessage);
  const results = openCallsOf(stored)
    .filter(({ id }) => !messages.some((message) => message.tool_call_id === id))
    .map(({ id, name }) => ({
      type: 'tool',
      // Made of the call's id, so that a second try replaces the first.
      id: `closed-${stored.findLast(({ type }) => type === 'ai')?.id ?? stored.length}-${id}`,
      tool_call_id: id,
      name,
      status: 'error',
      content: 'This tool call was cancelled before it returned a result.',
    }));
  const at = Math.max(
    0,
    given.findIndex((message) => idOf(message) === messages[0]!.id),
  );
  return { ...input, [messagesKey]: [...given.slice(0, at), ...finished, ...results, ...given.slice(at)] };
}
