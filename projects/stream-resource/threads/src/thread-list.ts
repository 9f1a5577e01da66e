import type { ResourceStatus } from '@angular/core';
import { StreamResourceError, type StreamTransport, ɵshare, ɵtoStreamError } from 'stream-resource';
import type { ThreadSummary } from './ref';
import { scan, withTitle } from './scan';

export interface ListView {
  threads: ThreadSummary[];
  hasMore: boolean;
  status: ResourceStatus;
  error: StreamResourceError | undefined;
}

export interface ListHost {
  transport: StreamTransport;
  filter: Record<string, unknown>;
  pageSize: number;
  show(view: ListView): void;
  /** A load has brought these rows. */
  loaded(rows: ThreadSummary[]): void;
  /** The server has stored a rename or a delete. */
  edited(id: string, isDeleted: boolean): void;
}

/** A rename, or without a title a delete. */
interface Edit {
  id: string;
  title?: string;
}

/** The threads that match one filter, with the edits in flight over them. */
export class ThreadList {
  readonly #host: ListHost;
  /** One more than is shown, if the server has more. */
  #rows: ThreadSummary[] = [];
  /** How many rows the pages that have loaded make, and how many with the one being loaded. */
  #size: number;
  #wanted: number;
  #phase: 'loading' | 'reloading' | undefined;
  #loadError: StreamResourceError | undefined;
  #editError: StreamResourceError | undefined;
  #isTrusted = false;
  readonly #changed = new Set<string>();
  readonly #edits = new Set<Edit>();
  #lastEdit = Promise.resolve(true);
  #abort = new AbortController();
  #loading = Promise.resolve();
  #isClosed = false;

  constructor(host: ListHost) {
    this.#host = host;
    this.#size = this.#wanted = host.pageSize;
  }

  /** @param rendered The rows of a server render. They show at once, and are then checked. */
  open(rendered: ThreadSummary[] | undefined): Promise<void> {
    if (rendered) this.#rows = rendered;
    else this.#phase = 'loading';
    return this.#load();
  }

  reload(): Promise<void> {
    this.#isTrusted = false;
    return this.#loadInView();
  }

  loadMore(): Promise<void> {
    if (this.#wanted > this.#size || this.#rows.length <= this.#size) return this.#loading;
    this.#wanted += this.#host.pageSize;
    return this.#loadInView();
  }

  /** This page has changed a thread, which may be new to the list. */
  catchUp(id: string): Promise<void> {
    this.#changed.add(id);
    return this.#load();
  }

  edit(edit: Edit): Promise<boolean> {
    this.#edits.add(edit);
    this.#editError = undefined;
    this.#show();
    // In order, or an earlier title could be the one that stays.
    return (this.#lastEdit = this.#lastEdit.then(() => this.#store(edit)));
  }

  close(): void {
    this.#isClosed = true;
    this.#abort.abort();
  }

  #loadInView(): Promise<void> {
    this.#phase ??= 'reloading';
    this.#loadError = this.#editError = undefined;
    return this.#load();
  }

  /** Takes the place of a load in flight, whose answer could be older than what prompted this one. */
  #load(): Promise<void> {
    this.#abort.abort();
    const { signal } = (this.#abort = new AbortController());
    this.#loading = this.#fetch(signal).then(() => (signal.aborted && !this.#isClosed ? this.#loading : undefined));
    this.#show();
    return this.#loading;
  }

  async #fetch(signal: AbortSignal): Promise<void> {
    const { transport, filter: metadata } = this.#host;
    const known = this.#isTrusted ? { rows: this.#rows, changed: this.#changed } : undefined;
    try {
      const rows = await scan(
        async (offset, limit) => {
          signal.throwIfAborted();
          return transport.searchThreads?.({ metadata, offset, limit, signal }) ?? missing('searchThreads');
        },
        this.#wanted + 1,
        known,
      );
      if (signal.aborted) return;
      const before = new Map(this.#rows.map((row) => [row.id, row]));
      this.#rows = rows.map((row) => ɵshare(before.get(row.id), row));
      this.#isTrusted = true;
      this.#changed.clear();
      this.#loadError = undefined;
      this.#size = this.#wanted;
      this.#host.loaded(rows);
    } catch (problem) {
      if (signal.aborted) return;
      this.#loadError = ɵtoStreamError(problem);
      this.#wanted = this.#size;
      // The user may have signed out, and the titles are theirs.
      if (this.#loadError.code === 'auth') this.#rows = [];
    }
    this.#phase = undefined;
    this.#show();
  }

  async #store(edit: Edit): Promise<boolean> {
    const { transport } = this.#host;
    const { id, title } = edit;
    // Never aborted: a user who deletes a thread and leaves still wants it gone.
    const request = { threadId: id, signal: new AbortController().signal };
    let error: StreamResourceError | undefined;
    try {
      if (title === undefined) await (transport.deleteThread?.(request) ?? missing('deleteThread'));
      else await (transport.updateThread?.({ ...request, metadata: { title } }) ?? missing('updateThread'));
    } catch (problem) {
      error = ɵtoStreamError(problem);
      if (title === undefined && error.code === 'not-found') error = undefined;
    }
    this.#edits.delete(edit);
    if (error) this.#editError = error;
    else {
      this.#rows = applyEdit(this.#rows, edit);
      this.#host.edited(id, title === undefined);
    }
    this.#show();
    return !error;
  }

  #show(): void {
    if (this.#isClosed) return;
    const error = this.#editError ?? this.#loadError;
    const rows = [...this.#edits].reduce(applyEdit, this.#rows);
    this.#host.show({
      threads: rows.slice(0, this.#size),
      hasMore: this.#rows.length > this.#size,
      status: this.#phase ?? (error ? 'error' : 'resolved'),
      error,
    });
  }
}

function applyEdit(rows: ThreadSummary[], { id, title }: Edit): ThreadSummary[] {
  return rows.flatMap((row) => (row.id !== id ? row : title === undefined ? [] : withTitle(row, title)));
}

function missing(member: keyof StreamTransport): never {
  throw new StreamResourceError('usage', `The transport has no ${member}(), which threadsResource() needs. Add it.`);
}
