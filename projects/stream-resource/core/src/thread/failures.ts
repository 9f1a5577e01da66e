import { StreamResourceError, type StreamResourceErrorSource, toStreamError } from 'stream-resource/internal';

export interface Failure {
  error: StreamResourceError;
  /** What `retry()` does about it, where that is not to submit again. */
  redo?: () => Promise<unknown>;
  /** The id of the submission that failed. */
  of?: string;
}

/** The latest failure of each source, so that a page of history or a refused call cannot pass for a failed run. */
export class Failures {
  /** Oldest first. */
  #all: Failure[] = [];

  /** The one for `error()`. */
  get shown(): StreamResourceError | undefined {
    const errors = this.#all.map(({ error }) => error);
    return errors.findLast(({ source }) => source !== 'history' && source !== 'call') ?? errors.at(-1);
  }

  has(source: StreamResourceErrorSource): boolean {
    return this.#all.some(({ error }) => error.source === source);
  }

  report(source: StreamResourceErrorSource, problem: unknown, details?: Omit<Failure, 'error'>): StreamResourceError {
    const error = withSource(source, problem);
    this.clear(source);
    this.#all.push({ error, ...details });
    return error;
  }

  /** Puts a more telling error in the place of one that may have been cleared since. */
  refine(old: StreamResourceError, problem: unknown): StreamResourceError {
    const error = withSource(old.source!, problem);
    this.#all = this.#all.map((failure) => (failure.error === old ? { ...failure, error } : failure));
    return error;
  }

  clear(source: StreamResourceErrorSource): void {
    this.#all = this.#all.filter(({ error }) => error.source !== source);
  }

  /** The user has taken that submission back. */
  withdraw(id: string): void {
    this.#all = this.#all.filter(({ of }) => of !== id);
  }

  /** Returns what there was. */
  clearAll(): Failure[] {
    return this.#all.splice(0);
  }
}

/** A transport may throw one error for many requests, and what has been published must not change. */
export function withSource(source: StreamResourceErrorSource, problem: unknown): StreamResourceError {
  const error = toStreamError(problem);
  const isTaken = error.source && error.source !== source;
  const own = isTaken ? new StreamResourceError(error.code, error.message, { ...error, cause: error.cause }) : error;
  return Object.assign(own, { source });
}
