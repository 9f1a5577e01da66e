import { usageError } from '../protocol/error';
import { asString, toList, type Values } from '../protocol/json';
import type { BaseMessage } from '../protocol/messages';
import type { RunOutcome } from '../protocol/progress';
import type { GotoTarget, Interrupt, MultitaskStrategy, RunBody, RunConfig, ThreadState } from '../protocol/wire';
import type { Conversation } from '../state/conversation';
import type { Draft } from '../state/draft';
import { uuid } from '../state/keys';
import { fieldsOf, idOf, toMessage, toWireMessage, typeOf } from '../state/message';
import type { Member } from './member';

/** `SubmitOptions`, without the state's type. */
export interface RunOptions {
  resume?: unknown;
  interruptId?: string;
  command?: { update?: Values; goto?: GotoTarget | readonly GotoTarget[] };
  checkpoint?: string | { checkpoint_id?: string | null } | null;
  config?: RunConfig;
  context?: object;
  metadata?: Values;
  multitaskStrategy?: MultitaskStrategy;
  interruptBefore?: RunBody['interrupt_before'];
  interruptAfter?: RunBody['interrupt_after'];
  durability?: RunBody['durability'];
  optimisticValues?: Values;
  asNode?: string;
}

/** One thing that the user has asked of the thread, from the queue to its outcome and any retry. */
export interface Submission {
  /** `send` adds input, `continue` carries on with a step, `fork` branches, `join` follows, `write` sets the state. */
  kind: 'send' | 'continue' | 'fork' | 'join' | 'write';
  sender: Member;
  /** The sender's `config` and `context` when it was made. */
  defaults: ReturnType<Member['defaults']>;
  options: RunOptions;
  /** Finds its run on the server. */
  key: string;
  /** As the user gave it, for `queue()`. Absent on our own submissions, which the queue does not list. */
  given?: Values | null;
  /** As it is sent: the input, or the update of a command. */
  input: Values | null;
  /** Shown until the server has stored them. */
  messages: BaseMessage[];
  /** By interrupt id. */
  answers?: Values;
  checkpointId?: string | undefined;
  /** Runs at its turn, before anything shows. May refuse by throwing. */
  preview?(): void;
  /** Runs before its request, and may fill in the other fields. */
  prepare?(this: Submission, signal: AbortSignal): Promise<void>;
  /** Runs when the server has taken it. */
  onApplied?(): void;
  resolve(outcome: RunOutcome): void;

  /** For a join: the state to catch up with, and how the run ended if it has. */
  joined?: { state?: ThreadState | undefined; endedAs?: string | undefined };
  runId?: string | undefined;
  /** Its request went out, and may have made a run. */
  mayExist?: boolean;
  /** Its run may still be going, unheard. */
  isLost?: boolean;
  /** The server has stored its input. */
  isApplied?: boolean;
  /** The messages that its run left unfinished. */
  left?: readonly Draft[];
  /** Its run was rolled back, so there is nothing to retry. */
  isErased?: boolean;
  isRetry?: boolean;
  /** It was made on a thread that stood paused with nothing waiting, so the user means to pass the approval by. */
  passesPause?: boolean;
}

export function createSubmission(kind: Submission['kind'], sender: Member, fields?: Partial<Submission>): Submission {
  const resolve = (): void => undefined;
  return {
    kind,
    sender,
    defaults: sender.defaults(),
    options: {},
    key: uuid(),
    input: null,
    messages: [],
    resolve,
    ...fields,
  };
}

/** Gives each message an id, and works out which of them are new and should show. */
export function readInput(
  given: Values | null | undefined,
  conversation: Conversation,
): Pick<Submission, 'input' | 'messages'> {
  const { messagesKey, keys, base, transcript } = conversation;
  if (given?.[messagesKey] == null) return { input: given ?? null, messages: [] };
  const list = toList(given[messagesKey]).map(fieldsOf);
  const stored = transcript.messages;
  // Where input replaces the history, apps send the whole list, and may have dropped its ids.
  const repeats = stored.length > 1 && stored.every(({ type }, at) => list[at] && typeOf(list[at]) === type);
  const shown = new Set(base.map(({ key }) => key));
  const messages: BaseMessage[] = [];
  const wire = list.map((fields, at) => {
    const message = toWireMessage(fields);
    const id = idOf(message);
    const isKnown = id ? transcript.indexOf(id) >= 0 : repeats && at < stored.length;
    if (isKnown || shown.has(asString(fields['key'])!) || typeOf(message) === 'remove') return message;
    message['id'] = id ?? uuid();
    messages.push(toMessage(message, keys.mint(), 'sending'));
    return message;
  });
  return { input: { ...given, [messagesKey]: wire }, messages };
}

/** Only input competes for the thread: an answer or a write waits its turn. */
export function strategyOf({ kind, options, sender, isRetry }: Submission): MultitaskStrategy {
  const competes = !isRetry && (kind === 'send' || kind === 'fork');
  return competes ? (options.multitaskStrategy ?? sender.multitaskStrategy) : 'enqueue';
}

export function checkpointIdIn({ checkpoint }: RunOptions): string | undefined {
  return asString(typeof checkpoint === 'string' ? checkpoint : checkpoint?.checkpoint_id);
}

/** Keys the answer by its interrupt, and checks that each answer has one. */
export function bindAnswers(submission: Submission, pending: readonly Interrupt[]): void {
  const { resume, interruptId = pending[0]?.id } = submission.options;
  if (!submission.answers && resume === undefined) return;
  const answers = submission.answers ?? { [interruptId ?? '']: resume };
  const ids = Object.keys(answers);
  const unknown = ids.find((id) => !pending.some((interrupt) => interrupt.id === id));
  if (unknown) throw usageError(`No pending interrupt has the id "${unknown}". Take one from interrupts().`);
  if (unknown === '' || !ids.length) {
    throw usageError('There is no pending interrupt to resume. Wait for interrupt(), or send input instead.');
  }
  submission.answers = answers;
}
