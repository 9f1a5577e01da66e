import { MAX_DEPTH } from './share';

/** A 53-bit hash of a JSON value, which the order of an object's keys does not change. */
export function fingerprint(value: unknown): number {
  return (hash(value, 0x5bd1e995, 0) >>> 11) * 2 ** 32 + (hash(value, 0x27d4eb2f, 0) >>> 0);
}

function hash(value: unknown, factor: number, depth: number, seed = 1): number {
  if (typeof value !== 'object' || !value) return hashText(String(value), factor, seed + (typeof value).charCodeAt(0));
  let sum = +Array.isArray(value);
  for (const [key, item] of depth > MAX_DEPTH ? [] : Object.entries(value)) {
    sum = (sum + hash(item, factor, depth + 1, hashText(key, factor, seed))) | 0;
  }
  return hashText(String(sum), factor, seed);
}

function hashText(text: string, factor: number, seed: number): number {
  let mixed = Math.imul(seed, factor);
  for (let at = 0; at < text.length; at++) {
    mixed = Math.imul(mixed ^ text.charCodeAt(at), factor);
    mixed ^= mixed >>> 15;
  }
  return mixed;
}
