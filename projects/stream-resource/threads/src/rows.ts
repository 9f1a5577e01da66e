import type { ThreadInfo } from 'stream-resource';
import { isRecord } from 'stream-resource/internal';
import { parseInterrupts } from 'stream-resource/internal/client';
import type { ThreadSummary } from './ref';

export function toSummary(info: ThreadInfo): ThreadSummary {
  const { thread_id, created_at, updated_at, metadata } = info;
  const status = (info.status ?? 'idle') as ThreadSummary['status'];
  // A thread lists its last pause until the run that answers it has ended.
  const byTask = isRecord(info.interrupts) && status !== 'busy' && status !== 'error' ? info.interrupts : {};
  return {
    id: thread_id,
    title: titleIn(metadata ?? {}),
    status,
    createdAt: created_at ?? '',
    updatedAt: updated_at ?? created_at ?? '',
    metadata: metadata ?? {},
    interrupts: Object.values(byTask).flatMap((listed) => parseInterrupts(listed)),
  };
}

export function withTitle(row: ThreadSummary, title: string): ThreadSummary {
  const metadata = { ...row.metadata, title };
  return { ...row, metadata, title: titleIn(metadata) };
}

/** Differs once the thread has changed. */
export function versionOf(row: ThreadSummary | undefined): string {
  return `${row?.id} ${row?.updatedAt} ${row?.status}`;
}

/** Whether a title holds each word of `search`, whatever their case and accents. */
export function titleMatcher(search: string): (title: string) => boolean {
  const words = fold(search).split(/\s+/).filter(Boolean);
  return (title) => {
    const folded = words.length ? fold(title) : '';
    return words.every((word) => folded.includes(word));
  };
}

/** Unicode does not split these into a letter and its mark. */
const STROKED: Record<string, string> = { Ø: 'O', Ł: 'L', Đ: 'D' };

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toUpperCase()
    .replace(/[ØŁĐ]/g, (letter) => STROKED[letter]!);
}

/** Aegra stores a thread's first message as `thread_name`. A title that was cleared stays so. */
function titleIn({ title, thread_name }: Record<string, unknown>): string {
  return [title, thread_name].find((text) => typeof text === 'string')?.trim() ?? '';
}
