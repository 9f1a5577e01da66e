import type { ResourceStatus } from '@angular/core';
import { type StreamResourceError, toStreamError } from 'stream-resource/internal';
import { share } from '../state/share';
import type { ListEdit, ListSource, Rows } from './list-source';

export interface ListView<Item> {
  items: Item[];
  hasMore: boolean;
  status: ResourceStatus;
  error: StreamResourceError | undefined;
}

export interface ListHost<Item> {
  pageSize: number;
  /** Aborts when the user changes. Nothing else ends a write: one who deletes a row and leaves still wants it gone. */
  userSignal: AbortSignal;
  show(view: ListView<Item>): void;
  /** A load has brought these rows. */
  loaded(rows: Rows<Item>): void;
}

/** The rows that match one query, with the edits in flight over them. */
export class PagedList<Item, Source extends ListSource<Item> = ListSource<Item>> {
  readonly source: Source;
  readonly #host: ListHost<Item>;
  #rows: Rows<Item> = { items: [], isCut: false };
  #search: string;
  /** How many rows the pages that have loaded make, and how many with the one being loaded. */
  #size: number;
  #wanted: number;
  #phase: 'loading' | 'reloading' | undefined;
  #loadError: StreamResourceError | undefined;
  #editError: StreamResourceError | undefined;
  #isTrusted = false;
  readonly #edits = new Set<ListEdit<Item>>();
  #lastEdit = Promise.resolve(true);
  #abort = new AbortController();
  #loading = Promise.resolve();
  #isClosed = false;

  constructor(source: Source, host: ListHost<Item>, search: string) {
    this.source = source;
    this.#host = host;
    this.#search = search;
    this.#size = this.#wanted = host.pageSize;
  }

  /** @param rendered The rows of a server render. They show at once, and are then checked. */
  open(rendered: Rows<Item> | undefined): Promise<void> {
    if (rendered) this.#rows = rendered;
    else this.#phase = 'loading';
    return this.refresh();
  }

  reload(): Promise<void> {
    this.#isTrusted = false;
    return this.#loadInView();
  }

  loadMore(): Promise<void> {
    if (this.#wanted > this.#size || !this.#hasMore) return this.#loading;
    this.#wanted += this.#host.pageSize;
    return this.#loadInView();
  }

  /** Shows the matches among the rows that it holds at once, and then looks for more. */
  async search(text: string): Promise<void> {
    if (text === this.#search) return;
    this.#search = text;
    this.#size = this.#wanted = this.#host.pageSize;
    const { items, isCut } = this.#rows;
    if (this.#isTrusted && !isCut && items.length <= this.#size) this.#show();
    else await this.#loadInView();
  }

  /** Loads without showing that it does. It replaces a load in flight, whose answer could be older than its cause. */
  refresh(): Promise<void> {
    this.#abort.abort();
    const { signal } = (this.#abort = new AbortController());
    this.#loading = this.#fetch(signal).then(() => (signal.aborted && !this.#isClosed ? this.#loading : undefined));
    this.#show();
    return this.#loading;
  }

  /** Why the rows could not be loaded, if that may pass. */
  get outage(): StreamResourceError | undefined {
    return this.#loadError?.retryable ? this.#loadError : undefined;
  }

  /** Loads again after an outage, without cutting short a load that is under way. */
  async recover(): Promise<void> {
    await this.#loading;
    if (this.outage && !this.#isClosed) await this.refresh();
  }

  /** Refreshes if the rows are out of date. Rejects if the server cannot say. */
  async check(isOutdated: (rows: Rows<Item>) => Promise<boolean>): Promise<void> {
    await this.#loading;
    // That is left to `recover()`.
    if (this.outage) return;
    // A refusal is for the user to see, while an outage is waited out.
    const orRefused = (problem: unknown): Promise<boolean> =>
      toStreamError(problem).retryable ? Promise.reject(problem) : Promise.resolve(true);
    if (this.#isClosed || !(this.#loadError || (await isOutdated(this.#rows).catch(orRefused)))) return;
    if (!this.#isClosed) await this.refresh();
    if (this.#loadError) throw this.#loadError;
  }

  /** @param onStored Must refresh the list at once, or an answer from before the write could undo it. */
  edit(edit: ListEdit<Item>, onStored: () => void): Promise<boolean> {
    this.#edits.add(edit);
    this.#editError = undefined;
    this.#show();
    // In order, or an earlier write could be the one that stays.
    return (this.#lastEdit = this.#lastEdit.then(() => this.#store(edit, onStored)));
  }

  close(): void {
    this.#isClosed = true;
    this.#abort.abort();
  }

  get #hasMore(): boolean {
    return this.#rows.isCut || this.#matching(this.#rows.items).length > this.#size;
  }

  #loadInView(): Promise<void> {
    this.#phase ??= 'reloading';
    this.#loadError = this.#editError = undefined;
    return this.refresh();
  }

  async #fetch(signal: AbortSignal): Promise<void> {
    const held = this.#isTrusted ? this.#rows.items : undefined;
    const progress = (items: Item[]): void => {
      if (signal.aborted || items.length <= this.#rows.items.length) return;
      this.#hold({ items, isCut: true });
      this.#show();
    };
    try {
      const rows = await this.source.load({ size: this.#wanted, search: this.#search, held, signal, progress });
      if (signal.aborted) return;
      this.#hold(rows);
      this.#loadError = undefined;
      this.#size = this.#wanted;
      this.#host.loaded(rows);
    } catch (problem) {
      if (signal.aborted) return;
      this.#loadError = toStreamError(problem);
      this.#wanted = this.#size;
      // The user may have signed out, and the rows are theirs.
      if (this.#loadError.code === 'auth') this.#rows = { items: [], isCut: false };
    }
    this.#phase = undefined;
    this.#show();
  }

  #hold({ items, isCut }: Rows<Item>): void {
    const before = new Map(this.#rows.items.map((item) => [this.source.keyOf(item), item]));
    this.#rows = { items: items.map((item) => share(before.get(this.source.keyOf(item)), item)), isCut };
    this.#isTrusted = true;
  }

  async #store(edit: ListEdit<Item>, onStored: () => void): Promise<boolean> {
    let isStored = true;
    try {
      await edit.send(this.#host.userSignal);
      this.#rows = { ...this.#rows, items: edit.apply(this.#rows.items) };
    } catch (problem) {
      this.#editError = toStreamError(problem);
      isStored = false;
    }
    this.#edits.delete(edit);
    if (isStored) onStored();
    this.#show();
    return isStored;
  }

  #matching(items: Item[]): Item[] {
    return this.source.matcher ? items.filter(this.source.matcher(this.#search)) : items;
  }

  #show(): void {
    if (this.#isClosed) return;
    const error = this.#editError ?? this.#loadError;
    const items = [...this.#edits].reduce((rows, edit) => edit.apply(rows), this.#rows.items);
    this.#host.show({
      items: this.#matching(items).slice(0, this.#search ? this.#wanted : this.#size),
      hasMore: this.#hasMore,
      status: this.#phase ?? (error ? 'error' : 'resolved'),
      error,
    });
  }
}
