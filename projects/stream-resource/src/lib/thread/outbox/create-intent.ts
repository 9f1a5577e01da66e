import { usageError } from '../../protocol/error';
import { filterKeys, toList, type Values } from '../../protocol/json';
import type { BaseMessage, MessageContent } from '../../protocol/messages';
import type { Conversation } from '../../state/conversation';
import { uuid } from '../../protocol/uuid';
import { fieldsOf, idOf, toMessage, toWireMessage } from '../../state/message';
import { type Edit, type Intent, intentBase, type IntentBase, type Regeneration } from './intent';
import { readInput } from './read-input';
import { areRivals } from './rules';

/** What `submit()` asks for. An answer is not yet tied to its question. */
export function submitIntent(base: IntentBase, conversation: Conversation, answers: Values | undefined): Intent {
  const { given = null, options } = base;
  const { command, resume = command?.resume } = options;
  // A command takes no input, so input goes along as its update.
  const fields = { ...base, ...readInput(command?.update ? { ...given, ...command.update } : given, conversation) };
  if (answers || resume !== undefined) return { ...fields, kind: 'answer', answers };
  return { ...fields, kind: command || !given ? 'continue' : 'send' };
}

/** @param earlier What has been asked for and not stored, among which may be edits of the same message. */
export function editIntent(
  defaults: IntentBase['defaults'],
  { keys, messagesKey }: Conversation,
  { message, content }: { message: BaseMessage; content: MessageContent },
  earlier: readonly Intent[],
): Edit {
  if (message.type !== 'human') {
    throw usageError(
      "edit() takes one of the user's messages.",
      ngDevMode && 'Use regenerate() or updateState() for the others.',
    );
  }
  const replacement = { ...toWireMessage(message), content, id: uuid() };
  const edit: Edit = {
    ...intentBase(defaults),
    kind: 'edit',
    given: { [messagesKey]: [replacement] },
    messages: [toMessage(replacement, keys.mint(), 'sending')],
    targets: [message],
    replacement,
  };
  const successors = earlier.flatMap((other) =>
    other.kind === 'edit' && areRivals(edit, other) ? [...other.targets.slice(1), ...other.messages] : [],
  );
  return { ...edit, targets: [message, ...successors] };
}

/** All that an unsent submission asked for, with other content in one of its messages. */
export function rewordedIntent(
  intent: Intent,
  conversation: Conversation,
  { message, content }: { message: BaseMessage; content: MessageContent },
): Intent {
  const { messagesKey } = conversation;
  const list = toList(intent.input![messagesKey]).map((wire) =>
    idOf(wire) === message.id ? { ...fieldsOf(wire), content, id: uuid() } : wire,
  );
  const given = { ...intent.input, [messagesKey]: list };
  // A guess of the messages would show the old words.
  const { optimisticValues: guess } = intent.options;
  const options = { ...intent.options, optimisticValues: guess && filterKeys(guess, (key) => key !== messagesKey) };
  return { ...intent, given, options, ...readInput(given, conversation) };
}

export function regenerationIntent(
  defaults: IntentBase['defaults'],
  { base }: Conversation,
  message: BaseMessage | undefined,
): Regeneration {
  const end = message ? base.findIndex(({ key }) => key === message.key) : base.length;
  const question = base.findLast(({ type, delivery }, at) => at <= end && type === 'human' && delivery === 'done');
  return { ...intentBase(defaults), kind: 'regenerate', given: null, message, question };
}
