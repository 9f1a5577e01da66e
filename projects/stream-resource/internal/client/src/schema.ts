import {
  advise,
  describe,
  isRecord,
  type SchemaResult,
  type StateSchema,
  StreamResourceError,
  type Values,
} from 'stream-resource/internal';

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

/** Tell Zod and ArkType to pass over what JSON Schema cannot express, such as a custom message type. */
const LENIENT = { unrepresentable: 'any', fallback: ({ base }: Values): unknown => base };

/**
 * What the schema fills in. Once a field without a default fails, only Valibot still gives a value, so the defaults are
 * then read from the schema's JSON Schema.
 */
export function defaultsIn({ value }: SchemaResult, schema: StateSchema<unknown>): Values {
  if (isRecord(value)) return value;
  try {
    const { properties } = schema['~standard'].jsonSchema!.input({ target: 'draft-07', libraryOptions: LENIENT });
    const fields = Object.entries(properties as Record<string, Values>);
    return Object.fromEntries(fields.flatMap(([key, field]) => ('default' in field ? [[key, field['default']]] : [])));
  } catch {
    // Standard JSON Schema is optional.
    return {};
  }
}

export function mismatchIn({ issues }: SchemaResult): StreamResourceError | undefined {
  if (!issues) return undefined;
  return new StreamResourceError(
    'protocol',
    advise(
      `The state does not match the schema at ${describeIssues(issues)}.`,
      ngDevMode && 'Mend the schema or the graph.',
    ),
    { cause: issues },
  );
}

export function describeIssues(issues: NonNullable<SchemaResult['issues']>): string {
  const described = issues.slice(0, 3).map(({ path = [], message }) => {
    const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step));
    return `${keys.join('.') || 'its root'}: ${message}`;
  });
  return described.join('; ');
}
