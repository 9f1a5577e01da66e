/** Exclusive Web Locks, which jsdom lacks. */
export function installLocks() {
  const queues = new Map<string, Promise<unknown>>();
  const locks = {
    waiting: 0,
    remove: () => Reflect.deleteProperty(navigator, 'locks'),
    async request(name: string, { signal }: LockOptions, use: () => Promise<unknown>) {
      locks.waiting++;
      const take = () => {
        locks.waiting--;
        signal?.throwIfAborted();
        return use();
      };
      const done = Promise.resolve(queues.get(name)).then(take, take);
      queues.set(name, done);
      return done;
    },
  };
  Object.defineProperty(navigator, 'locks', { value: locks, configurable: true });
  return locks;
}
