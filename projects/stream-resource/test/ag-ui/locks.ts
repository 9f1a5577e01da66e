/** Web Locks, which jsdom lacks, as far as shared holders and brief exclusive ones need them. */
export function installLocks() {
  const holders = new Map<string, Set<Promise<unknown>>>();
  const locks = {
    waiting: 0,
    remove: () => Reflect.deleteProperty(navigator, 'locks'),
    async request(name: string, { mode, signal }: LockOptions, use: () => Promise<unknown>) {
      const held = holders.get(name) ?? new Set();
      holders.set(name, held);
      if (mode === 'shared') {
        const done: Promise<unknown> = use().finally(() => held.delete(done));
        held.add(done);
        return done;
      }
      locks.waiting++;
      await Promise.all(held);
      locks.waiting--;
      signal?.throwIfAborted();
      return use();
    },
  };
  Object.defineProperty(navigator, 'locks', { value: locks, configurable: true });
  return locks;
}
