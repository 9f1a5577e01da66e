/** A controller that also aborts with `parent`. Abort it when its work is done, which unhooks it. */
export function childController(parent: AbortSignal): AbortController {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  if (parent.aborted) abort();
  else parent.addEventListener('abort', abort);
  controller.signal.addEventListener('abort', () => parent.removeEventListener('abort', abort));
  return controller;
}

/** Rejects as soon as the signal aborts: a transport or a tool is free to ignore it. */
export function abortable<Result>(signal: AbortSignal, work: Result | Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** @param onWake Subscribes to what cuts the sleep short, and returns a function that unsubscribes. */
export async function sleep(ms: number, signal: AbortSignal, onWake?: (wake: () => void) => () => void): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let unsubscribe: (() => void) | undefined;
  const woken = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.min(ms, 2 ** 30));
    unsubscribe = onWake?.(resolve);
  });
  try {
    await abortable(signal, woken);
  } finally {
    clearTimeout(timer);
    unsubscribe?.();
  }
}
