import { type StreamResourceError, usageError } from '../protocol/error';
import { isRecord, toList, type Values } from '../protocol/json';
import type { BaseMessage, MessageContent } from '../protocol/messages';
import { Branches, type Entry } from '../state/branches';
import { uuid } from '../state/keys';
import { idOf, toMessage, toWireMessage } from '../state/message';
import { tasksOf, valuesOf } from '../state/tasks';
import { abortable } from './abort';
import type { History } from './history';
import type { Member } from './member';
import { unlessMissing } from './run-lookup';
import { createSubmission, type Submission } from './submission';
import type { Thread } from './thread';

/** Runs from the checkpoint before the one that stored the message, with the same input but for that message. */
export function editOf(
  thread: Thread,
  history: History,
  sender: Member,
  message: BaseMessage,
  content: MessageContent,
): Submission {
  const { conversation, messagesKey } = thread.model;
  if (message.type !== 'human') {
    throw usageError("edit() takes one of the user's messages. Use regenerate() or updateState() for the others.");
  }
  const edited = { ...toWireMessage(message), content, id: uuid() };
  let located: Promise<Entry>;
  return createSubmission('fork', sender, {
    given: { [messagesKey]: [edited] },
    messages: [toMessage(edited, conversation.keys.mint(), 'sending')],
    preview: () => {
      const at = positionOf(thread, message);
      located = locate(thread, history, conversation.base[at]!);
      conversation.cut(at);
    },
    async prepare(signal) {
      Object.assign(this, forkBefore(thread, history, await abortable(signal, located), edited));
    },
  });
}

/** Runs without input from the checkpoint that stored the user's message of that turn. */
export function regenerationOf(thread: Thread, history: History, sender: Member, message?: BaseMessage): Submission {
  const { conversation, messagesKey } = thread.model;
  let located: Promise<Entry>;
  return createSubmission('fork', sender, {
    given: null,
    preview: () => {
      const { base, transcript } = conversation;
      const end = message ? positionOf(thread, message, false) : base.length;
      const at = base.findLastIndex(
        (other, index) => index <= end && other.type === 'human' && (!!message || transcript.messages.includes(other)),
      );
      if (at < 0) throw usageError("There is nothing to regenerate: no message of the user's comes before it.");
      located = locate(thread, history, base[positionOf(thread, base[at]!)]!);
      conversation.cut(at + 1);
    },
    async prepare(signal) {
      const entry = await abortable(signal, located);
      const { node, at } = entry;
      if (tasksOf(node.state).length || at === node.messages.length - 1) this.checkpointId = history.forkedAt = node.id;
      // With `durability: 'exit'` one checkpoint holds the whole turn, so the message is sent again.
      else Object.assign(this, forkBefore(thread, history, entry, toList(node.values[messagesKey])[at]));
    },
  });
}

/** Repeats the input that stored a message, with `replacement` in its place, from the checkpoint before it. */
function forkBefore(
  { model: { messagesKey } }: Thread,
  history: History,
  { node, at }: Entry,
  replacement: unknown,
): Pick<Submission, 'input' | 'checkpointId'> {
  const { tree } = history.branches;
  const parent = tree.get(node.parentId);
  if (!parent) throw usageError('This message has no checkpoint before it to fork from. Start a new thread.');
  // The checkpoint before an input records that input, with the keys that came along with the message.
  const recorded = tasksOf(parent.state).find(({ name }) => name === '__start__')?.result;
  const input: Values = isRecord(recorded) ? recorded : {};
  const raw = toList(node.values[messagesKey]);
  const sent = toList(input[messagesKey]);
  const id = idOf(raw[at]);
  const added = tree.addedBy(node);
  // Where input replaces the list, all of it was sent. Without a record, what follows the message may be its answer.
  const wasSent = (index: number): boolean =>
    sent.length === raw.length || (added.includes(index) && (!!recorded || index <= at));
  const messages =
    id && sent.some((other) => idOf(other) === id)
      ? sent.map((other) => (idOf(other) === id ? replacement : other))
      : raw.map((other, index) => (index === at ? replacement : other)).filter((_, index) => wasSent(index));
  return { input: { ...input, [messagesKey]: messages }, checkpointId: (history.forkedAt = parent.id) };
}

/** The state at a checkpoint. A server would take an unknown id for an empty conversation, and make that the head. */
export async function verifyCheckpoint(
  thread: Thread,
  history: History,
  checkpointId: string,
  signal: AbortSignal,
): Promise<Values | undefined> {
  const loaded = history.branches.tree.get(checkpointId);
  if (loaded || !thread.can('getState')) return loaded?.values;
  const state = thread.id ? await thread.call('getState', { checkpointId }, signal).catch(unlessMissing) : undefined;
  if (state?.created_at) return valuesOf(state);
  // Servers differ in how they say that they have none, and history settles it.
  await history.load(() => !!history.branches.tree.get(checkpointId));
  const found = history.branches.tree.get(checkpointId);
  if (!found) throw usageError(`This thread has no checkpoint "${checkpointId}". Take one from history().`);
  return found.values;
}

/** The message's position among those shown. One from before a refresh has another key, so its id counts too. */
function positionOf(thread: Thread, { key, id }: BaseMessage, mustBeStored = true): number {
  const { base, transcript } = thread.model.conversation;
  const at = base.findIndex((other) => other.key === key || (!!id && other.id === id));
  if (at < 0 || (mustBeStored && !transcript.messages.includes(base[at]!))) throw inNoCheckpoint();
  return at;
}

/** Pages back to where the message was stored. It is asked before the view is cut, and holds on to the whole list. */
function locate(thread: Thread, history: History, { key }: BaseMessage): Promise<Entry> {
  const { messages } = thread.model.conversation.transcript;
  const branches = (): Branches => new Branches(history.branches.tree, history.branches.tip, messages);
  return history
    .load(() => branches().knows(key))
    .then(() => branches().entryOf(key) ?? Promise.reject(inNoCheckpoint()));
}

function inNoCheckpoint(): StreamResourceError {
  return usageError('This message is in no checkpoint of the selected branch. Pass a stored one from messages().');
}
