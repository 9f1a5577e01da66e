/** Web Locks, which jsdom lacks. */
export function installLocks() {
  const queues = new Map<string, Promise<unknown>>();
  const held = new Set<string>();
  const locks = {
    waiting: 0,
    remove: () => Reflect.deleteProperty(navigator, 'locks'),
    query: async () => ({ held: [...held].map((name) => ({ name })) }),
    async request(
      name: string,
      { signal, ifAvailable, mode }: LockOptions,
      use: (lock: object | null) => Promise<unknown>,
    ) {
      if (mode === 'shared') return held.add(name) && use({ name });
      if (ifAvailable && held.has(name)) return use(null);
      const waits = +held.has(name);
      locks.waiting += waits;
      const take = async () => {
        locks.waiting -= waits;
        signal?.throwIfAborted();
        held.add(name);
        return Promise.resolve(use({ name })).finally(() => held.delete(name));
      };
      const done = Promise.resolve(queues.get(name)).then(take, take);
      queues.set(name, done);
      return done;
    },
  };
  Object.defineProperty(navigator, 'locks', { value: locks, configurable: true });
  return locks;
}
