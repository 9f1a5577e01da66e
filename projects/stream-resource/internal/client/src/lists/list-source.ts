import type { StreamTransport } from 'stream-resource/internal';

/** Rows from the top of a list. */
export interface Rows<Item> {
  items: Item[];
  /** The server may have more below them. */
  isCut: boolean;
}

export interface LoadRequest<Item> {
  /** How many rows are to be shown. */
  size: number;
  search: string;
  /** The rows of the last load, unless they are to be fetched anew. */
  held: readonly Item[] | undefined;
  signal: AbortSignal;
  /** Shows the rows so far, during a load of several requests. */
  progress(items: Item[]): void;
}

/** Where the rows of one list come from. */
export interface ListSource<Item> {
  keyOf(item: Item): string;
  load(request: LoadRequest<Item>): Promise<Rows<Item>>;
  /** Which of the loaded rows are shown. Default: all. */
  matcher?(search: string): (item: Item) => boolean;
}

/** A write, which shows before the server has stored it. */
export interface ListEdit<Item> {
  apply(items: Item[]): Item[];
  send(signal: AbortSignal): Promise<unknown>;
}

/** Gives the transport for one request. Throws if that is no longer wanted, or would go out as another user. */
export type Connect = (signal: AbortSignal) => Partial<StreamTransport>;
