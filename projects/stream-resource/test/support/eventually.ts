import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/**
 * Repeats `check` until it neither throws nor returns `false` or `null`, and resolves to its result.
 * `undefined` passes, since that is what `() => expect(…)` returns: compare, as in `() => value() !== undefined`.
 */
export async function eventually<T>(
  check: () => T | Promise<T>,
  timeoutMs = 20_000,
): Promise<Exclude<T, false | null>> {
  const deadline = performance.now() + timeoutMs;
  // Made here so that its stack names the caller's line.
  const timeout = new Error(`Still not true after ${timeoutMs} ms: ${check}`);
  for (;;) {
    let failure: unknown = timeout;
    let intervalMs = 5;
    try {
      const pending = check();
      // An async check is a request, and the server is shared.
      if (pending instanceof Promise) intervalMs = 50;
      const result = await pending;
      if (result !== false && result !== null) return result as Exclude<T, false | null>;
    } catch (error) {
      failure = error;
    }
    if (performance.now() > deadline) throw failure;
    await sleep(intervalMs);
  }
}
