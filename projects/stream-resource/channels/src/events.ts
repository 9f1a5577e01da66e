import { isRecord, toList } from 'stream-resource/internal';
import type { Values } from './rules';

/** What one task wrote. */
export interface Report {
  node: string;
  /** Several if it wrote a key more than once. */
  updates: Values[];
}

/** Splits `updates|child:1` into its mode and the subgraphs around it. */
export function splitName(event: string): { mode: string; namespace: string[] } {
  const [mode = '', ...namespace] = event.split('|');
  return { mode, namespace };
}

/** Reads the data of an `updates` event. */
export function reportsIn(data: unknown): Report[] {
  return Object.entries(isRecord(data) ? data : {})
    .filter(([node]) => node !== '__interrupt__' && node !== '__metadata__')
    .map(([node, output]) => ({ node, updates: toList(output).filter(isRecord) }));
}

/** The server flags both a task that finished before a pause and a hit in a node's cache. */
export function isCached(data: unknown): boolean {
  return isRecord(data) && isRecord(data['__metadata__']) && !!data['__metadata__']['cached'];
}
