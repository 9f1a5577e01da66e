/**
 * Remembers every object that was published, as it was. Freezing them would hide a write: it would throw inside the
 * stream's loop, and the library would recover as from a lost connection.
 */
export class Published {
  private readonly entries = new Map<object, unknown[]>();

  add(part: unknown): void {
    if (typeof part !== 'object' || !part || this.entries.has(part)) return;
    const values = Object.values(part);
    this.entries.set(part, values);
    for (const inner of values) this.add(inner);
  }

  get changed(): object[] {
    const differs = (now: unknown[], then: unknown[]) =>
      now.length !== then.length || now.some((value, at) => value !== then[at]);
    return [...this.entries].filter(([part, then]) => differs(Object.values(part), then)).map(([part]) => part);
  }
}
