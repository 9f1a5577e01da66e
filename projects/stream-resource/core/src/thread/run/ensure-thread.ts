import type { Member } from '../member';
import type { SubmissionBase } from '../outbox/entry';
import type { Parts } from '../parts';

/** A run on a thread that does not exist fails in misleading ways, so the thread is created first. */
export async function ensureThread(
  { link, model, publisher }: Parts,
  sender: Member,
  { messages, defaults }: Pick<SubmissionBase, 'messages' | 'defaults'>,
  signal: AbortSignal,
): Promise<void> {
  const details = { messages, metadata: defaults.threadMetadata };
  if (!link.exists) {
    if (await link.create(sender, details, signal)) publisher.notify({ type: 'created', threadId: link.id! });
    publisher.now();
    return link.announceChange('thread');
  }
  const isHuman = ({ type }: { type: string }): boolean => type === 'human';
  const isFirstMessage = messages.some(isHuman) && !model.conversation.transcript.messages.some(isHuman);
  // A thread that began with a write has had nothing to be named by. A title is not worth a failed send.
  if (isFirstMessage && model.hasState) await link.call('nameThread', details, signal, sender).catch(() => undefined);
}
