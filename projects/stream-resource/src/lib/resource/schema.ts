import { describe, StreamResourceError } from '../protocol/error';
import { isRecord, type Values } from '../protocol/json';
import type { SchemaResult, StateSchema } from './state-types';

/** Calls back at once for a synchronous schema. One that throws counts as a mismatch. */
export function validate(schema: StateSchema<unknown>, state: Values, use: (result: SchemaResult) => void): void {
  const mismatch = (error: unknown): SchemaResult => ({ issues: [{ message: describe(error) }] });
  let result: SchemaResult | Promise<SchemaResult>;
  try {
    result = schema['~standard'].validate(state);
  } catch (error) {
    result = mismatch(error);
  }
  if ('then' in result) void result.catch(mismatch).then(use);
  else use(result);
}

/** What the schema fills in. It gives nothing if a field has no default and no initial value. */
export function defaultsIn({ issues, value }: SchemaResult): Values {
  return !issues && isRecord(value) ? value : {};
}

export function mismatchIn({ issues }: SchemaResult): StreamResourceError | undefined {
  if (!issues) return undefined;
  const described = issues.slice(0, 3).map(({ path = [], message }) => {
    const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step));
    return `${keys.join('.') || 'its root'}: ${message}`;
  });
  return new StreamResourceError(
    'protocol',
    `The state does not match the schema at ${described.join('; ')}. Mend the schema or the graph.`,
    { cause: issues },
  );
}
