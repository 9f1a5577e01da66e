// RFC 6902, copy on write. The libraries either change the document or clone all of it for each patch.
import { StreamResourceError } from 'stream-resource';
import { copyDigits, digitsOf, hasDigits, setDigits } from 'stream-resource/internal';
import { isEqual, isRecord, type Values } from '../engine';

type Container = Values | unknown[];

/** A `copy` can double a document, so a few dozen would make one that no page can show, store or send. */
const MOST_COPIED = 10_000_000;

/** The characters of JSON that the patches of one run have copied. */
export interface Copies {
  length: number;
}

/** The patched document, which shares all that did not change. Changes no argument, and throws if an operation fails. */
export function applyPatch(document: unknown, operations: readonly unknown[], copies: Copies = { length: 0 }): unknown {
  const patcher = new Patcher(document, copies.length);
  for (const operation of operations) patcher.apply(operation as Values);
  copies.length = patcher.copied;
  return patcher.get('');
}

class Patcher {
  copied: number;
  readonly #root: Values;
  /** The copies that nobody else has seen, which may be changed in place. */
  readonly #owned = new Set<unknown>();

  constructor(document: unknown, copied: number) {
    this.copied = copied;
    this.#root = { '': document };
  }

  get(path: unknown): unknown {
    return stepsOf(path).reduce(childOf, this.#root);
  }

  apply(operation: Values): void {
    const { op, path, from } = operation;
    let { value } = operation;
    let digits = digitsOf(operation, 'value');
    if (op === 'splice') return this.#splice(operation);
    if (op === 'remove') return this.#remove(path);
    if (op === 'move' || op === 'copy') {
      value = this.get(from);
      const steps = stepsOf(from);
      const key = steps.pop()!;
      digits = digitsOf(steps.reduce(childOf, this.#root) as object, key);
      if (op === 'copy') this.#share(value);
      else if (String(path).startsWith(`${from}/`)) throw new Error(`"${from}" cannot move into itself`);
      else this.#remove(from);
    }
    if (value === undefined) throw new Error(`"${path}" is given no value`);
    if (op === 'test') {
      if (!isEqual(this.get(path), value)) throw new Error(`the test of "${path}" failed`);
    } else if (/^(add|replace|move|copy)$/.test(String(op))) this.#put(path, value, op === 'replace', digits);
    else throw new Error(`"${op}" is no operation`);
  }

  /** Our own operation, which `diff()` writes for a text or a list. */
  #splice({ path, at, remove, value }: Values): void {
    const old = this.get(path) as string;
    this.#put(path, old.slice(0, at as number).concat(value as string, old.slice(Number(at) + Number(remove))), true);
  }

  /** The value is about to be in two places. */
  #share(value: unknown): void {
    this.#owned.clear();
    this.copied += JSON.stringify(value).length;
    if (this.copied <= MOST_COPIED) return;
    throw new StreamResourceError(
      'limit',
      "The run's JSON Patches copy more than 10 MB. The server needs to send a snapshot.",
    );
  }

  #put(path: unknown, value: unknown, replaces: boolean, digits?: string): void {
    const [parent, key] = this.#open(path);
    if (replaces) childOf(parent, key);
    const at = key === '-' && Array.isArray(parent) ? String(parent.length) : key;
    if (replaces || !Array.isArray(parent)) (parent as Values)[key] = value;
    else if (at === String(parent.length)) parent.push(value);
    else if (has(parent, key)) moveItems(parent, (list) => list.splice(+key, 0, value));
    else throw missing(key);
    setDigits(parent, at, digits);
  }

  #remove(path: unknown): void {
    const [parent, key] = this.#open(path);
    childOf(parent, key);
    if (Array.isArray(parent)) moveItems(parent, (list) => list.splice(+key, 1));
    else if (parent === this.#root) parent[key] = null;
    else delete parent[key];
  }

  /** The container that a path ends in, made ours to change, and the key in it. */
  #open(path: unknown): [Container, string] {
    const steps = stepsOf(path);
    const key = steps.pop()!;
    let parent = this.#root;
    for (const step of steps) {
      const child = childOf(parent, step);
      if (typeof child !== 'object' || !child) throw missing(key);
      if (!this.#owned.has(child))
        this.#owned.add((parent[step] = Array.isArray(child) ? copyDigits(child, [...child]) : { ...child }));
      parent = parent[step] as Values;
    }
    return [parent, key];
  }
}

/** The digits of integers past 2^53 are kept by index, so they have to move with their items. */
function moveItems(list: unknown[], move: (items: unknown[]) => void): void {
  const digits = hasDigits(list) ? list.map((_, at) => digitsOf(list, at)) : undefined;
  move(list);
  if (!digits) return;
  move(digits);
  digits.forEach((moved, at) => setDigits(list, at, moved));
}

/** The first step is `''`, under which the patcher holds the document. */
function stepsOf(path: unknown): string[] {
  const steps = String(path).split('/');
  if (steps[0] || steps.includes('__proto__')) throw new Error(`"${path}" is no path that a patch may use`);
  return steps.map((step) => (step.includes('~') ? step.replaceAll('~1', '/').replaceAll('~0', '~') : step));
}

function has(parent: unknown, key: string): boolean {
  return (isRecord(parent) || (Array.isArray(parent) && key !== 'length')) && Object.hasOwn(parent, key);
}

function childOf(parent: unknown, key: string): unknown {
  if (!has(parent, key)) throw missing(key);
  return (parent as Values)[key];
}

function missing(key: string): Error {
  return new Error(`there is no "${key}"`);
}
