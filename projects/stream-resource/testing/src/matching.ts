import { StreamResourceError } from 'stream-resource';
import { isRecord } from 'stream-resource/internal';

export function notFound(what: string): never {
  throw new StreamResourceError('not-found', `The test server has no ${what}.`, { status: 404 });
}

/** As a server matches a filter: `value` may hold more than `part`. */
export function contains(value: unknown, part: unknown): boolean {
  if (Array.isArray(part)) {
    return Array.isArray(value) && part.every((wanted) => value.some((item) => contains(item, wanted)));
  }
  if (!isRecord(part)) return value === part;
  return isRecord(value) && Object.entries(part).every(([key, wanted]) => contains(value[key], wanted));
}
