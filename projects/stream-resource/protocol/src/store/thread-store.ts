import type { SearchRequest, ThreadInfo } from 'stream-resource';
import { isEqual } from '../engine';
import { pendingQuestions, type Standing, timeOf } from './checkpoint';
import { headerIn, type LocalRun, LocalThread } from './local-thread';
import { HEADER, type ThreadRecords, storageError } from './records';

/** The threads that a page holds for one user and server. */
export class ThreadStore {
  readonly #threads = new Map<string, LocalThread>();

  /** It may not exist yet. */
  thread(id: string): LocalThread {
    if (!this.#threads.has(id)) this.#threads.set(id, new LocalThread(id));
    return this.#threads.get(id)!;
  }

  runOf(runId: string): LocalRun | undefined {
    return [...this.#threads.values()].find(({ run }) => run?.record.id === runId)?.run;
  }

  close(): void {
    for (const { run } of this.#threads.values()) run?.stop();
    this.#threads.clear();
  }

  /** The most recently updated first. It reads two records for each thread that it passes, and no conversation. */
  async search(storage: ThreadRecords, { metadata, status, offset, limit }: SearchRequest): Promise<ThreadInfo[]> {
    const index = await storage.index().catch((cause) => Promise.reject(storageError('read', cause)));
    const newest = new Map([...index].map(([id, names]) => [id, names.findLast((name) => name !== HEADER)]));
    for (const { id, head, isOnlyInMemory } of this.#threads.values()) {
      const isAhead = head.id > (newest.get(id) ?? '');
      if (newest.has(id) ? isAhead : isOnlyInMemory) newest.set(id, head.id);
    }
    const rows: ThreadInfo[] = [];
    for (const [id, name = ''] of [...newest].sort(([, a = ''], [, b = '']) => (a < b ? 1 : -1))) {
      if (rows.length >= offset + limit) break;
      const row = await this.#row(storage, id, name);
      const matches = Object.entries(metadata).every(([key, value]) => isEqual(row?.metadata?.[key], value));
      if (row && matches && (!status || row.status === status)) rows.push(row);
    }
    return rows.slice(offset);
  }

  async #row(storage: ThreadRecords, id: string, newest: string): Promise<ThreadInfo | undefined> {
    const thread = this.#threads.get(id);
    const stored = thread?.hasUnsavedHeader ? undefined : await storage.read(id, HEADER).catch(() => undefined);
    const header = stored ? headerIn(stored) : thread?.header;
    if (!header) return undefined;
    const head: Standing = thread?.find(newest) ??
      (await storage.read(id, newest).catch(() => undefined)) ?? { error: '' };
    const interrupts = pendingQuestions(head);
    const atRest = interrupts.length ? 'interrupted' : head.error === undefined ? 'idle' : 'error';
    return {
      thread_id: id,
      status: thread?.isRunning ? 'busy' : newest ? atRest : 'idle',
      created_at: header.createdAt,
      updated_at: timeOf(newest) ? new Date(timeOf(newest)).toISOString() : header.createdAt,
      metadata: header.metadata,
      interrupts: { agent: interrupts },
    };
  }
}
