import { StreamResourceError } from 'stream-resource';
import { describe, type Values } from 'stream-resource/internal';
import { describeIssues } from 'stream-resource/internal/client';
import type { PageTool, PageToolSchema } from './tool';

type SchemaResult = Awaited<ReturnType<PageToolSchema<Values>['~standard']['validate']>>;
type Checked = { args: Values } | { mismatch: string };

/** The JSON Schema of a tool's arguments. */
export function parametersOf(tool: PageTool): Values {
  const standard = standardOf(tool);
  if (!standard) return (tool.inputSchema as Values | undefined) ?? { type: 'object', properties: {} };
  try {
    // Some providers refuse `$schema`.
    const { $schema: _, ...parameters } = standard.jsonSchema!.input({ target: 'draft-07' }) as Values;
    return parameters;
  } catch (cause) {
    const reason = standard.jsonSchema ? describe(cause) : 'with Valibot, wrap it in toStandardJsonSchema()';
    const message = `The inputSchema of the page tool "${tool.name}" gives no JSON Schema: ${reason}.`;
    throw new StreamResourceError('usage', message, { cause });
  }
}

/** Synchronous if the schema is. */
export function checkArgs(tool: PageTool, args: Values): Checked | Promise<Checked> {
  const read = ({ issues, value }: SchemaResult): Checked =>
    issues
      ? { mismatch: `The arguments do not match the schema at ${describeIssues(issues)}.` }
      : { args: value as Values };
  const refuse = (problem: unknown): Checked => ({ mismatch: describe(problem) });
  try {
    const result = standardOf(tool)?.validate(args) ?? { value: args };
    return 'then' in result ? result.then(read, refuse) : read(result);
  } catch (problem) {
    return refuse(problem);
  }
}

function standardOf({ inputSchema }: PageTool): PageToolSchema<Values>['~standard'] | undefined {
  return inputSchema?.['~standard'];
}
