import type { ErrorHandler } from '@angular/core';

/** Runs a function of the app's. What it throws or rejects with is reported, and harms no run. */
export function guard<Result>(errors: ErrorHandler | null, callback: () => Result): Result | undefined {
  const report = (error: unknown): undefined => {
    try {
      errors?.handleError(error);
    } catch (rethrown) {
      // A handler may rethrow.
      void Promise.reject(rethrown);
    }
  };
  try {
    const result = callback();
    void (result as Partial<PromiseLike<unknown>> | undefined)?.then?.(undefined, report);
    return result;
  } catch (error) {
    return report(error);
  }
}
