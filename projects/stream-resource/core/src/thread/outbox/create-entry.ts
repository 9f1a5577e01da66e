import {
  type BaseMessage,
  filterKeys,
  type MessageContent,
  toList,
  usageError,
  uuid,
  type Values,
} from 'stream-resource/internal';
import { fieldsOf, idOf, toMessage, toWireMessage } from 'stream-resource/internal/client';
import type { Conversation } from '../../state/conversation';
import type { MessageName } from '../../state/kept';
import type { RunOptions, Submission, SubmissionBase } from './entry';
import { readInput } from './read-input';
import { areRivals } from './rules';

type Defaults = SubmissionBase['defaults'];
type Rewording = { message: BaseMessage; content: MessageContent };

export function newSubmission(defaults: Defaults, options: RunOptions = {}): SubmissionBase {
  return { id: uuid(), defaults, options, input: null, messages: [], state: 'waiting', delivery: { state: 'unsent' } };
}

export function joinEntry(defaults: Defaults, runId: string): Submission {
  return { ...newSubmission(defaults), kind: 'join', delivery: { state: 'accepted', runId } };
}

/** What `submit()` asks for. An answer is not yet tied to its question. */
export function submitEntry(base: SubmissionBase, conversation: Conversation, answers: Values | undefined): Submission {
  const { given = null, options } = base;
  const { command, resume = command?.resume } = options;
  // A command takes no input, so input goes along as its update.
  const fields = { ...base, ...readInput(command?.update ? { ...given, ...command.update } : given, conversation) };
  if (answers || resume !== undefined) return { ...fields, kind: 'answer', answers };
  return { ...fields, kind: command || !given ? 'continue' : 'send' };
}

/** @param earlier The outbox's submissions, among which may be edits of the same message. */
export function editEntry(
  defaults: Defaults,
  { keys, messagesKey }: Conversation,
  { message, content }: Rewording,
  earlier: readonly Submission[],
): Submission {
  if (message.type !== 'human') {
    throw usageError(
      "edit() takes one of the user's messages.",
      ngDevMode && 'Use regenerate() or updateState() for the others.',
    );
  }
  const replacement = { ...toWireMessage(message), content, id: uuid() };
  const input = { [messagesKey]: [replacement] };
  const messages = [toMessage(replacement, keys.mint(), 'sending')];
  const edit: Submission = {
    ...newSubmission(defaults),
    kind: 'edit',
    given: input,
    input,
    messages,
    targets: [message],
  };
  const successors = earlier.flatMap((other) =>
    other.kind === 'edit' && areRivals(edit, other) ? [...other.targets.slice(1), ...other.messages] : [],
  );
  return { ...edit, targets: [message, ...successors].map(nameOf) };
}

/** All that an unsent submission asked for, with other content in one of its messages. */
export function rewordedEntry(
  old: Submission,
  conversation: Conversation,
  { message, content }: Rewording,
): Submission {
  const { messagesKey } = conversation;
  const list = toList(old.input![messagesKey]).map((wire) =>
    idOf(wire) === message.id ? { ...fieldsOf(wire), content, id: uuid() } : wire,
  );
  const given = { ...old.input, [messagesKey]: list };
  // A guess of the messages would show the old words.
  const { optimisticValues: guess } = old.options;
  const options = { ...old.options, optimisticValues: guess && filterKeys(guess, (key) => key !== messagesKey) };
  const fresh = { ...newSubmission(old.defaults, options), isRetry: false, guessed: undefined };
  return { ...old, ...fresh, given, ...readInput(given, conversation) };
}

export function regenerationEntry(
  defaults: Defaults,
  { base }: Conversation,
  message: BaseMessage | undefined,
): Submission {
  const end = message ? base.findIndex(({ key }) => key === message.key) : base.length;
  const question = base.findLast(({ type, delivery }, at) => at <= end && type === 'human' && delivery === 'done');
  const names = { message: message && nameOf(message), question: question && nameOf(question) };
  return { ...newSubmission(defaults), kind: 'regenerate', given: null, ...names };
}

function nameOf({ key, id }: MessageName): MessageName {
  return { key, id };
}
