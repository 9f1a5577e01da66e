import type { StateSchema } from 'stream-resource';

/** A Standard Schema that can give its JSON Schema, as those of Zod 4 and ArkType can. */
export type PageToolSchema<Args> = StateSchema<Args>;

/** What `pageTool()` offers to the agent. */
export interface PageTool<Args = Record<string, unknown>> {
  /** Letters, digits, `_` and `-`, 64 at most. */
  name: string;
  /** Tells the model what the tool does, and when to call it. */
  description: string;
  /** A Standard Schema types and checks the arguments. A JSON Schema only describes them. Default: no arguments. */
  inputSchema?: PageToolSchema<Args> | (Record<string, unknown> & { '~standard'?: never });
  /** The model gets what it returns, as JSON, or the message of what it throws. A stop or a sign-out aborts `signal`. */
  execute(args: Args, context: { signal: AbortSignal }): unknown;
  /** Asks the user first, with the approval card. A string is shown on it. */
  confirm?: boolean | string;
}
