import {
  type BaseMessage,
  getOwn,
  type Snapshot,
  type StreamResourceError,
  toList,
  unlessMissing,
  usageError,
  type Values,
} from 'stream-resource/internal';
import { idOf, isEqual, tasksOf } from 'stream-resource/internal/client';
import type { MessagePlace } from '../../state/branches';
import type { Conversation } from '../../state/conversation';
import type { MessageName } from '../../state/kept';
import { abortable } from '../abort';
import type { Revision, Submission } from '../outbox/entry';
import { checkpointIdIn } from '../outbox/rules';
import type { Parts } from '../parts';

/** Where a run starts, and with what. */
export interface StartPoint {
  checkpointId: string | undefined;
  input: Values | null;
  beforeTurn?: Snapshot | undefined;
  durability?: 'exit';
  keeps?: Submission['keeps'];
}

export type FindStart = (signal: AbortSignal) => Promise<StartPoint>;

/** Cuts the view back to where a fork starts. Returns what finds that checkpoint, or `undefined` for no fork. */
export function beginFork(parts: Parts, submission: Submission): FindStart | undefined {
  const { model, history, publisher } = parts;
  const { conversation } = model;
  if (submission.kind === 'edit' || submission.kind === 'regenerate') {
    const at = forkPosition(conversation, submission);
    const located = history.locate(conversation.base[at]!).then((entry) => entry ?? Promise.reject(inNoCheckpoint()));
    conversation.cut(submission.kind === 'edit' ? at : at + 1);
    return async (signal) => {
      const start = startOf(parts, submission, await abortable(signal, located));
      const keeps = savedAfter(parts, start);
      history.move({ type: 'fork', at: start.checkpointId! });
      return { ...start, keeps };
    };
  }
  const checkpointId = checkpointIdIn(submission);
  if (!checkpointId) return undefined;
  return async (signal) => {
    const values = await verifyCheckpoint(parts, checkpointId, signal);
    signal.throwIfAborted();
    history.move({ type: 'fork', at: checkpointId });
    if (values) conversation.jump(values);
    conversation.dropOptimistic();
    publisher.now();
    return { checkpointId, input: submission.input };
  };
}

/** The position among those shown of the user's message that is edited or answered again. Throws if there is none. */
export function forkPosition({ base, transcript }: Conversation, submission: Revision): number {
  const isStored = (at: number): boolean => transcript.messages.includes(base[at]!);
  let at: number;
  if (submission.kind === 'edit') at = firstShown(base, submission.targets);
  else {
    const { message, question } = submission;
    const end = message ? firstShown(base, question ? [message, question] : [message]) : base.length;
    at = base.findLastIndex(({ type }, index) => index <= end && type === 'human' && (!!message || isStored(index)));
    if (at < 0) throw usageError("There is nothing to regenerate: no message of the user's comes before it.");
  }
  if (!isStored(at)) throw inNoCheckpoint();
  return at;
}

/** The state at a checkpoint. A server would take an unknown id for an empty conversation, and make that the head. */
export async function verifyCheckpoint(
  { link, history: { store } }: Parts,
  checkpointId: string,
  signal: AbortSignal,
): Promise<Values | undefined> {
  const loaded = store.tree.get(checkpointId);
  if (loaded || !link.can('snapshot')) return loaded?.values;
  const fetched = link.id ? await link.call('snapshot', { checkpointId }, signal).catch(unlessMissing) : undefined;
  if (fetched?.isStored) return fetched.values;
  // Servers differ in how they say that they have none, and history settles it.
  await store.load(() => !!store.tree.get(checkpointId));
  const found = store.tree.get(checkpointId);
  if (found) return found.values;
  throw usageError(`This thread has no checkpoint "${checkpointId}".`, ngDevMode && 'Take one from history().');
}

/** A message from before a refresh has another key, so its id counts too. Ids can repeat, so the key comes first. */
function firstShown(base: readonly BaseMessage[], candidates: readonly MessageName[]): number {
  for (const { key, id } of candidates) {
    let at = base.findIndex((other) => other.key === key);
    if (at < 0 && id) at = base.findIndex((other) => other.id === id);
    if (at >= 0) return at;
  }
  throw inNoCheckpoint();
}

/** A regeneration runs without input from the checkpoint that stored the message. An edit runs from the one before. */
function startOf(parts: Parts, submission: Revision, entry: MessagePlace): StartPoint {
  const { node, at } = entry;
  if (submission.kind === 'edit')
    return startBefore(parts, entry, toList(submission.input![parts.model.messagesKey])[0]);
  if (tasksOf(node).length || at === node.messages.length - 1) {
    const parent = parts.history.store.outlined.get(node.parentId);
    return { checkpointId: node.id, input: null, beforeTurn: parent?.input && parent };
  }
  // With `durability: 'exit'` one checkpoint holds the whole turn, so the message is sent again, in the same way.
  return { ...startBefore(parts, entry, toList(node.values[parts.model.messagesKey])[at]), durability: 'exit' };
}

/** The last value that was saved to each key of `sharedState()` after a fork's checkpoint, which the fork would take back. */
function savedAfter({ link, history, publisher }: Parts, { checkpointId, input }: StartPoint): Submission['keeps'] {
  const { tree, tip } = history.branches;
  const path = tree.pathTo(tip);
  const since = path.slice(path.findIndex(({ id }) => id === checkpointId));
  const keys = new Set([link.member, ...publisher.members].flatMap(({ sharedKeys }) => [...sharedKeys]));
  return [...keys].flatMap((key) => {
    const values = since.map((node) => getOwn(node.values, key));
    const at = since.findLastIndex(({ isWrite }, at) => at > 0 && isWrite && !isEqual(values[at], values[at - 1]));
    return at < 0 ? [] : { key, value: values[at], base: getOwn(input ?? {}, key) ?? values[0] };
  });
}

/** Repeats the input that stored a message, with `replacement` in its place, from the checkpoint before it. */
function startBefore(
  { model: { messagesKey }, history }: Parts,
  { node, at }: MessagePlace,
  replacement: unknown,
): StartPoint {
  const tree = history.store.outlined;
  const parent = tree.get(node.parentId);
  if (!parent) {
    throw usageError('This message has no checkpoint before it to fork from.', ngDevMode && 'Start a new thread.');
  }
  // The record of an input has the keys that came along with the message.
  const recorded = parent.input;
  const raw = toList(node.values[messagesKey]);
  const sent = toList(recorded?.[messagesKey]);
  const id = idOf(raw[at]);
  const added = tree.addedBy(node);
  // Where input replaces the list, all of it was sent. Without a record, what follows the message may be its answer.
  const wasSent = (index: number): boolean =>
    sent.length === raw.length || (added.includes(index) && (!!recorded || index <= at));
  const messages =
    id && sent.filter((other) => idOf(other) === id).length === 1
      ? sent.map((other) => (idOf(other) === id ? replacement : other))
      : raw.map((other, index) => (index === at ? replacement : other)).filter((_, index) => wasSent(index));
  return { input: { ...recorded, [messagesKey]: messages }, checkpointId: parent.id };
}

function inNoCheckpoint(): StreamResourceError {
  return usageError(
    'This message is in no checkpoint of the selected branch.',
    ngDevMode && 'Pass a stored one from messages().',
  );
}
