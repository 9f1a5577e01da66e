import { applyPatch, type Copies } from '../conversation/json-patch';

/** A document that snapshots replace and patches change. Patches wait for a read, so that a burst makes one copy. */
export class Patched {
  /** Why a patch did not apply. Later ones build on it, so they are passed over until the next snapshot. */
  problem: unknown;
  readonly #copies: Copies;
  #value: unknown;
  #waiting: unknown[] = [];

  constructor(value: unknown, copies: Copies) {
    this.#copies = copies;
    this.#value = value;
  }

  read(): unknown {
    const patches = this.#waiting;
    if (!patches.length) return this.#value;
    this.#waiting = [];
    if (!this.#try(patches.length === 1 && Array.isArray(patches[0]) ? patches[0] : patches.flat())) {
      this.problem = undefined;
      patches.every((patch) => this.#try([patch].flat()));
    }
    return this.#value;
  }

  replace(value: unknown): void {
    this.#value = value;
    this.#waiting = [];
    this.problem = undefined;
  }

  patch(operations: unknown): void {
    if (!this.problem) this.#waiting.push(operations);
  }

  #try(operations: unknown[]): boolean {
    try {
      this.#value = applyPatch(this.#value, operations, this.#copies);
    } catch (problem) {
      this.problem = problem;
    }
    return !this.problem;
  }
}
