import { describe, usageError } from '../protocol/error';

/** A copy of the value, as a request would carry it. */
export function asJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value) ?? 'null');
  } catch (cause) {
    throw usageError(`The value cannot be written as JSON: ${describe(cause)}. Give plain data.`);
  }
}
