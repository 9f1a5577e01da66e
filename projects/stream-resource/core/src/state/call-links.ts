import { type BaseMessage, isRecord, type MessageToolCall } from 'stream-resource/internal';
import { addToGroup, setMember } from './groups';
import type { CallLink, Scope } from './scope';
import { openCallsOf } from './tool-calls';

/** The calls that a subgraph may serve, and those calls by their id, their name and each text among their arguments. */
interface OpenCalls {
  all: MessageToolCall[];
  byText: Map<string | undefined, MessageToolCall[]>;
}

/** Where the server does not name the call that a subgraph serves, the parent's open calls tell. */
export class CallLinks {
  /** The unfinished sub-agents, by the path of the conversation that holds their call, and its id. */
  readonly #serving = new Map<string, Set<Scope>>();
  readonly #open = new WeakMap<readonly BaseMessage[], OpenCalls>();

  serving(owner: string, toolCallId: string | undefined): Scope[] {
    return [...(this.#serving.get(`${owner}|${toolCallId}`) ?? [])];
  }

  /** Call it again whenever the subgraph's status changes. */
  link(scope: Scope, link: CallLink | undefined): void {
    const key = (): string => `${ownerAround(scope)}|${scope.link?.call?.id}`;
    setMember(this.#serving, key(), scope, false);
    scope.link = link;
    if (link && scope.status !== 'done') setMember(this.#serving, key(), scope);
  }

  clear(): void {
    this.#serving.clear();
  }

  guess(scope: Scope, hasSnapshot: boolean): CallLink | undefined {
    const { name, own, values, transcript } = scope;
    const { all, byText } = this.#callsAround(scope);
    // A subgraph that is a node of its own is handed the conversation; a tool hands it a task.
    const carriesOn = hasSnapshot && own.length < transcript.messages.length;
    if (name !== 'tools' && !(all.length && (!carriesOn || /tool/i.test(name)))) return undefined;
    const isFree = (call: MessageToolCall): boolean =>
      !this.#othersOn(call, scope).some(({ status }) => status === 'running');
    // Each text of its input that is exactly an argument of some free calls narrows the choice to those.
    let matches: MessageToolCall[] | undefined;
    for (const text of hasSnapshot ? [own.at(-1)?.text, ...stringsIn(values)] : []) {
      const calls = byText.get(text) ?? [];
      const narrowed = matches ? matches.filter((call) => calls.includes(call)) : calls.filter(isFree);
      if (narrowed.length) matches = narrowed;
    }
    return { call: matches?.[0] ?? all.find(isFree) ?? all[0], isSure: false };
  }

  /** A better guess, once the sub-agent's name is known: a call that names it, and whose own sub-agent it does not name. */
  callNaming(scope: Scope): MessageToolCall | undefined {
    const isSettled = ({ link, agentName }: Scope): boolean => !link || link.isSure || names(link.call, agentName);
    if (isSettled(scope) || !scope.agentName) return undefined;
    return this.#callsAround(scope)
      .byText.get(scope.agentName)
      ?.find((call) => names(call, scope.agentName) && !this.#othersOn(call, scope).some(isSettled));
  }

  /** A call that the server has named. A run that is joined late replays sub-agents whose calls have their results. */
  callWithId(scope: Scope, id: string): CallLink['call'] {
    const has = (call: MessageToolCall): boolean => call.id === id;
    const calls =
      this.#callsAround(scope).byText.get(id) ??
      messagesAround(scope).findLast(({ tool_calls }) => tool_calls?.some(has))?.tool_calls;
    return calls?.find(has) ?? { id };
  }

  #othersOn({ id }: MessageToolCall, scope: Scope): Scope[] {
    return this.serving(ownerAround(scope), id).filter((other) => other !== scope);
  }

  #callsAround(scope: Scope): OpenCalls {
    const messages = messagesAround(scope);
    let open = this.#open.get(messages);
    if (!open) {
      this.#open.set(messages, (open = { all: openCallsOf(messages), byText: new Map() }));
      for (const call of open.all) {
        for (const text of stringsIn([call.id, call.name, call.args])) addToGroup(open.byText, text, call);
      }
    }
    return open;
  }
}

/** The path of the conversation that holds a subgraph's call. */
export function ownerAround({ outer }: Scope): string {
  return outer?.owner ?? '';
}

function messagesAround({ outer, inherited }: Scope): readonly BaseMessage[] {
  return outer?.messages ?? inherited.messages;
}

function names(call: CallLink['call'], agent: string | undefined): boolean {
  return stringsIn([call?.name, call?.args]).includes(agent!);
}

function stringsIn(value: unknown, depth = 2): string[] {
  if (typeof value === 'string') return [value];
  const parts = isRecord(value) ? Object.values(value) : Array.isArray(value) ? value : [];
  return depth ? parts.flatMap((part) => stringsIn(part, depth - 1)) : [];
}
