import { Subject, throttleTime } from 'rxjs';
import { StreamResourceError } from 'stream-resource';
import { easingOff, LIVE_INTERVAL_MS, Poller, toStreamError } from 'stream-resource/internal';
import { assistantMetadata, ListBinding } from 'stream-resource/internal/client';
import { PAGE } from 'stream-resource/internal/storage';
import type { ThreadsResourceOptions, ThreadsResourceRef, ThreadSummary } from './ref';
import { ThreadSource } from './thread-source';

interface Query {
  assistantId: string | null | undefined;
  metadata: Record<string, unknown> | undefined;
  status: ThreadSummary['status'] | null | undefined;
}

const PAGE_SIZE = 20;
/** A shared state is saved at each pause in typing, so writes refresh a list at most this often. */
const WRITES_MS = 5000;
const STATUSES = ['idle', 'busy', 'interrupted', 'error'];

/**
 * Lists threads, and keeps up with the threads and runs that this page starts. Call it in an injection context.
 *
 * ```ts
 * readonly list = threadsResource({ assistantId: 'chat' });
 * readonly inbox = threadsResource({ status: 'interrupted', search: this.query });
 * ```
 */
export function threadsResource(options: ThreadsResourceOptions = {}): ThreadsResourceRef {
  checkOptions(options);
  const { assistantId, metadata, status, search } = options;
  const binding = new ListBinding<ThreadSummary, Query, ThreadSource>({
    name: 'threadsResource',
    options,
    defaultPageSize: PAGE_SIZE,
    assistantId,
    query: { assistantId, metadata, status },
    search,
    createSource: (query, connect) => {
      const ofAssistant = query.assistantId == null ? {} : assistantMetadata(query.assistantId);
      const filter = { metadata: { ...ofAssistant, ...query.metadata }, status: query.status || undefined };
      return new ThreadSource(filter, options.pageSize ?? PAGE_SIZE, connect);
    },
    // Nothing tells the page when a run that it has left ends.
    onShow: (rows) => (!page.isServer && (liveMs || rows.some(isBusy)) ? poller.start() : poller.stop()),
    onDestroy: () => {
      changes.unsubscribe();
      poller.stop();
    },
  });
  const page = binding.injector.get(PAGE);
  const liveMs = binding.injector.get(LIVE_INTERVAL_MS, null);
  const poller = new Poller(
    binding.injector,
    (round) => liveMs ?? easingOff(round),
    (signal) => binding.ifOpen((list) => list.check((rows) => list.source.isOutdated(rows, signal).catch(orLoad))),
  );
  /** A live list that cannot look must not pass for current. It loads, which shows the error if that fails too. */
  function orLoad(problem: unknown): true {
    if (!liveMs || toStreamError(problem).retryAfterMs) throw problem;
    return true;
  }
  const writes = new Subject<void>();
  const changes = writes
    .pipe(throttleTime(WRITES_MS, undefined, { leading: true, trailing: true }))
    .subscribe(() => void binding.ifOpen((list) => list.refresh()));
  changes.add(
    page.changedThreads.subscribe(
      ({ threadId, of }) =>
        void binding.ifOpen(async (list) => {
          list.source.changed.add(threadId);
          return of === 'write' ? writes.next() : list.refresh();
        }),
    ),
  );
  const tell = (threadId: string): void => page.changedThreads.next({ threadId, of: 'thread' });
  const forget = (id: string): void => {
    page.deletedThreads.next(id);
    tell(id);
  };

  const ref = binding.open();
  return {
    ...ref,
    threads: ref.value,
    userKey: binding.userKey,
    hasValue(): this is ThreadsResourceRef {
      return ref.hasValue();
    },
    rename: (id, title) =>
      binding.act((list) => list.edit(list.source.rename(id, title.trim()), () => tell(id)), false),
    delete: (id) => binding.act((list) => list.edit(list.source.delete(id), () => forget(id)), false),
  };
}

function isBusy({ status }: ThreadSummary): boolean {
  return status === 'busy';
}

function checkOptions({ assistantId, status }: ThreadsResourceOptions): void {
  if (assistantId === '') {
    const fix = "Give a graph's name or an assistant's id, or leave it out to list the threads of all.";
    throw new StreamResourceError('usage', `threadsResource() needs an assistantId that is not empty. ${fix}`);
  }
  if (typeof status === 'string' && !STATUSES.includes(status)) {
    throw new StreamResourceError('usage', `status is "${status}". Give one of ${STATUSES.join(', ')}.`);
  }
}
