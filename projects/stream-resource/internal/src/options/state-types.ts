import type { BaseMessage, MessageInput } from '../common/messages';
import type { ToolCall } from '../common/progress';

/** The types of what passes between the page and the graph, beside its state. Name only those that you use. */
export interface StreamTypes {
  /** Overrides or adds keys for `submit()`, where an update's type differs from the state's. */
  input?: object;
  /** The value of an interrupt. */
  interrupt?: unknown;
  /** The answer to an interrupt. */
  resume?: unknown;
  customEvent?: unknown;
  /** The arguments of each tool, by its name. */
  tools?: object;
}

/** The state of a graph whose type is not given. */
export interface DefaultState {
  messages: BaseMessage[];
  [key: string]: unknown;
}

export type TypeOf<Types, Key extends keyof StreamTypes> = Key extends keyof Types ? Types[Key] : unknown;

/** `never` for what is not a message. `any` would match every test, so it is ruled out first. */
type MessageItem<Item> = unknown extends Item
  ? never
  : Item extends { content: unknown; getType(): unknown }
    ? Item
    : Item extends { content: unknown; type: infer Type }
      ? Extract<Type, 'human' | 'ai'>
      : never;

/** `Then` for a field that holds messages, whether it names our type, the SDK's or LangChain's. */
type IfMessages<Key, Field, Then> = Key extends 'messages'
  ? Then
  : NonNullable<Field> extends readonly (infer Item)[]
    ? [MessageItem<Item>] extends [never]
      ? Field
      : Then
    : Field;

/** The state as `value()` gives it. */
export type StateValue<T> = { [Key in keyof T]: IfMessages<Key, T[Key], BaseMessage[]> };

/** Part of the state, as you may write it. */
export type PartialState<T> = { [Key in keyof T]?: IfMessages<Key, T[Key], readonly MessageInput[]> };

/** What `submit()` and `updateState()` send: part of the state, with the keys of `Types['input']` over it. */
export type StateInput<T, Types = StreamTypes> = Types extends { input: infer Input }
  ? PartialState<Omit<T, keyof Input> & Input>
  : PartialState<T>;

/** The entries of `toolCalls()`: checking `name` narrows `args`. */
export type TypedToolCall<Types> = Types extends { tools: infer Tools }
  ? { [Name in keyof Tools & string]: ToolCall<Name, Partial<Tools[Name]>> }[keyof Tools & string]
  : ToolCall;

/** Runs in the page when the graph asks for it. What it returns or throws becomes the tool's result. */
export type BrowserTool<Args = Record<string, unknown>> = {
  // As a method, so that a tool may declare the arguments that it expects.
  run(args: Args, context: { signal: AbortSignal }): unknown;
}['run'];

/** A browser tool with what a model needs to know of it. AG-UI sends that, while a graph declares its tools itself. */
export interface BrowserToolDefinition<Args = Record<string, unknown>> {
  description: string;
  /** A JSON Schema of its arguments. */
  inputSchema?: object;
  execute: BrowserTool<Args>;
}

/** Each tool is a function or a definition. */
export type BrowserTools<Types> = Types extends { tools: infer Tools }
  ? { [Name in keyof Tools]?: BrowserTool<Tools[Name]> | BrowserToolDefinition<Tools[Name]> }
  : Record<string, BrowserTool | BrowserToolDefinition>;

/** The part of a Standard Schema that we use. Zod, Valibot and ArkType all have it. */
export interface StateSchema<T> {
  readonly '~standard': {
    readonly validate: (value: unknown) => SchemaResult | Promise<SchemaResult>;
    readonly types?: { readonly output: T } | undefined;
    readonly jsonSchema?: {
      input(options: { target: 'draft-07'; libraryOptions?: Record<string, unknown> }): Record<string, unknown>;
    };
  };
}

export interface SchemaResult {
  readonly value?: unknown;
  readonly issues?:
    | readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[]
    | undefined;
}
