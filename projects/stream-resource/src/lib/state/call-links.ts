// Most servers do not say that a subgraph runs in a tool, or for which call. The parent's open calls tell.
import { isRecord } from '../protocol/json';
import type { MessageToolCall } from '../protocol/messages';
import type { Link, Scope } from './scope';
import { openCallsOf } from './tool-calls';

/** The calls that a subgraph may serve. */
function callsAround({ outer, inherited }: Scope): MessageToolCall[] {
  return openCallsOf(outer?.messages ?? inherited.messages);
}

/** @param siblings The other sub-agents of its conversation that have not finished. */
export function guessLink(scope: Scope, siblings: readonly Scope[], hasSnapshot: boolean): Link | undefined {
  const { name, own, values, transcript } = scope;
  const calls = callsAround(scope);
  // A subgraph that is a node of its own is handed the conversation; a tool hands it a task.
  const carriesOn = hasSnapshot && own.length < transcript.messages.length;
  if (name !== 'tools' && !(calls.length && (!carriesOn || /tool/i.test(name)))) return undefined;
  const taken = new Set(siblings.map(({ status, link }) => status === 'running' && link?.call?.id));
  const free = calls.filter(({ id }) => !taken.has(id));
  const given = hasSnapshot ? stringsIn([own.map(({ text }) => text), values]).join('\n') : '';
  const candidates = free.length ? free : calls;
  const scores = candidates.map(({ args }) =>
    stringsIn(args).reduce((sum, text) => sum + (given.includes(text) ? text.length : 0), 0),
  );
  return { call: candidates[scores.indexOf(Math.max(...scores))], isSure: false };
}

/** A better guess, once the sub-agent's name is known: a call that names it, and whose own sub-agent it does not name. */
export function callNaming(scope: Scope, siblings: readonly Scope[]): MessageToolCall | undefined {
  const isSettled = ({ link, agentName }: Scope): boolean => !link || link.isSure || names(link.call, agentName);
  if (!scope.agentName || isSettled(scope)) return undefined;
  const taken = new Set(siblings.filter(isSettled).map(({ link }) => link?.call?.id));
  return callsAround(scope).find((call) => !taken.has(call.id) && names(call, scope.agentName));
}

/** A call that the server has named. A run that is joined late replays sub-agents whose calls have their results. */
export function callWithId({ outer, inherited }: Scope, id: string): Link['call'] {
  const has = (call: MessageToolCall): boolean => call.id === id;
  const messages = outer?.messages ?? inherited.messages;
  return messages.findLast(({ tool_calls }) => tool_calls?.some(has))?.tool_calls?.find(has) ?? { id };
}

function names(call: Link['call'], agent: string | undefined): boolean {
  return stringsIn([call?.name, call?.args]).includes(agent!);
}

function stringsIn(value: unknown, depth = 2): string[] {
  if (typeof value === 'string') return [value];
  const parts = isRecord(value) ? Object.values(value) : Array.isArray(value) ? value : [];
  return depth ? parts.flatMap((part) => stringsIn(part, depth - 1)) : [];
}
