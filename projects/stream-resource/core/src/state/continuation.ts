// Which chunks make one message, where their ids do not say.
import { asString, toList, type Values } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import type { Draft, DraftSource } from './draft';

/** Whether a chunk with an id that is not known yet, or with none, belongs to the task's latest message. */
export function continues(latest: Draft, chunk: Values, source: DraftSource): boolean {
  const id = asString(chunk['id']);
  const position = chunk['chunk_position'];
  if (latest.type !== 'ai' || position === 'first') return false;
  if (position === 'next') return true;
  if (latest.source!.fromModel && !source.fromModel) {
    // The node restates its model's answer, unless it has put words of its own in place of one that failed.
    return latest.isVisible && !(latest.isCutShort && !toList(chunk['tool_calls']).length);
  }
  if (latest.isClosed) return false;
  // From Python, only the first chunk may carry the provider's id, and the empty last one may have a third.
  if (position === 'last' && !(chunk['content'] as string | undefined)?.length) return true;
  if (!id || (id.startsWith('lc_run--') && !latest.ids.some((old) => old.startsWith('lc_run--')))) return true;
  const mayGoOn = !!latest.pieces && !latest.isFinished && isEqual(latest.source!.origin.tags, source.origin.tags);
  return mayGoOn && isPiece(chunk, source);
}

/** Whether it is a chunk under a provider's id. Some make one for each chunk, while LangChain's own name the call. */
export function isPiece(chunk: Values, source: DraftSource): boolean {
  return source.fromModel && !!chunk['tool_call_chunks'] && !/^(lc_)?run-/.test(asString(chunk['id']) ?? 'run-');
}

/** Whether an id that comes again shows that each id names a call. One made from the clock repeats for a moment too. */
export function namesCall(id: unknown, pieces: readonly Values[]): boolean {
  return pieces.length < 3 || id !== pieces.at(-1)!['id'];
}

export function isChunk({ type }: Values): boolean {
  return !!asString(type)?.endsWith('Chunk');
}
