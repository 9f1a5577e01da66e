/** A random UUID. `crypto.randomUUID` is missing on plain-HTTP origins. */
export function uuid(): string {
  const random = crypto.getRandomValues(new Uint8Array(36));
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (slot, at: number) =>
    (slot === 'x' ? random[at]! & 15 : (random[at]! & 3) | 8).toString(16),
  );
}
