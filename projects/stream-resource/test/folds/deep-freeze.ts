const frozen = new WeakSet<object>();

/** In strict code, a later write to any part of `value` throws. No recursion, since a value may be very deep. */
export function deepFreeze<T>(value: T): T {
  for (const parts: unknown[] = [value]; parts.length;) {
    const part = parts.pop();
    if (typeof part !== 'object' || !part || frozen.has(part)) continue;
    frozen.add(Object.freeze(part));
    for (const inner of Object.values(part)) parts.push(inner);
  }
  return value;
}
