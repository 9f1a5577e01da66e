// A virtual clock, so that how a client batches does not depend on the machine's load.

/**
 * Replaces the global timers and clocks.
 * @returns {(ms: number) => void} Moves the time on, and runs the timers that fall due.
 */
export function installClock() {
  let now = 0;
  /** @typedef {{ at: number, every: number | undefined, run: () => void, unref: () => void }} Timer */
  /** @type {Set<Timer>} */
  const timers = new Set();
  /** @type {(repeats: boolean) => (run: () => void, ms?: number) => Timer} */
  const starter =
    (repeats) =>
    (run, ms = 0) => {
      const timer = { at: now + ms, every: repeats ? ms : undefined, run, unref: () => undefined };
      timers.add(timer);
      return timer;
    };
  const clear = (/** @type {Timer} */ timer) => timers.delete(timer);
  Object.assign(globalThis, {
    setTimeout: starter(false),
    setInterval: starter(true),
    clearTimeout: clear,
    clearInterval: clear,
  });
  const start = Date.now();
  Date.now = () => start + now;
  performance.now = () => now;

  return (ms) => {
    now += ms;
    for (const timer of timers) {
      if (timer.at > now) continue;
      if (timer.every) timer.at += timer.every;
      else timers.delete(timer);
      timer.run();
    }
  };
}
