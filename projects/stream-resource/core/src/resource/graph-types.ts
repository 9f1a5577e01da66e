// Reads a graph's types by their shape, so that our declarations need no LangGraph package.
import type { ApprovalRequest, ApprovalResponse, StreamTypes } from 'stream-resource/internal';

interface CompiledGraph {
  '~RunInput': unknown;
  '~RunOutput': unknown;
}

interface Agent {
  '~agentTypes': { Tools: readonly unknown[]; Middleware: readonly unknown[] };
  invoke(...args: never): Promise<unknown>;
}

/** A `StateGraph`, compiled or not, or what `createAgent()` returns. */
type TypedGraph = CompiledGraph | Agent | { compile(): CompiledGraph };

/** Any other object. A class, as each graph is, never fits a `Record`. */
type NotAGraph =
  Record<string, unknown> | (object & { '~RunOutput'?: never; '~agentTypes'?: never; addConditionalEdges?: never });

/** `never` unless a graph is named: a call with no type argument is about a state. */
export type IfGraph<Graph> = [Graph] extends [never] ? never : [Graph] extends [TypedGraph] ? unknown : never;

export type UnlessGraph<T> = [T] extends [NotAGraph] ? unknown : never;

/** The state of a graph, for the first type argument of `StreamResourceRef`. */
export type GraphState<Graph> = Flat<
  Graph extends Agent
    ? Omit<Awaited<ReturnType<Graph['invoke']>>, '__interrupt__'>
    : Compiled<Graph> extends { '~RunOutput': infer State }
      ? State
      : never
>;

/** A graph's input, tools and interrupts, for the second type argument of `StreamResourceRef`. `Own` overrides them. */
export type GraphTypes<Graph, Own = Record<never, never>> = AsStreamTypes<
  Flat<Omit<Graph extends Agent ? AgentTypes<Graph['~agentTypes']> : NodeTypes<Compiled<Graph>>, keyof Own> & Own>
>;

type Flat<T> = { [Key in keyof T]: T[Key] } & {};

type AsStreamTypes<Types> = Types extends StreamTypes ? Types : StreamTypes;

type Compiled<Graph> = Graph extends { compile(): infer Result } ? Result : Graph;

/** Interrupts have a type where the graph was built with the `interrupt` option. */
interface NodeTypes<Graph> {
  input: Graph extends { '~RunInput': infer Update extends object } ? Update : object;
  interrupt: Graph extends { isInterrupted(input: unknown): input is infer Paused } ? QuestionIn<Paused> : unknown;
  resume: Graph extends { invoke(input: infer Input): unknown } ? OrUnknown<AnswerIn<Input>> : unknown;
}

type QuestionIn<Paused> = Paused extends { __interrupt__: { value?: infer Value }[] } ? Value : unknown;

/** A `Command` keeps its parameters under a symbol. */
type AnswerIn<Input> = Input extends object
  ? Input[Extract<keyof Input, symbol>] extends infer Parameters
    ? Parameters extends { resume?: infer Answer }
      ? Answer
      : never
    : never
  : never;

type OrUnknown<T> = [T] extends [never] ? unknown : T;

type AgentTypes<Config extends Agent['~agentTypes']> = ToolTypes<
  Config['Tools'][number] | ToolsOf<Config['Middleware'][number]>
> &
  ('interruptOn' extends ContextKeysOf<Config['Middleware'][number]>
    ? { interrupt: ApprovalRequest; resume: ApprovalResponse }
    : unknown);

type ToolsOf<Middleware> = Middleware extends { tools?: readonly (infer Tool)[] } ? Tool : never;

/** The human-in-the-loop middleware is known by its context, since its name has no literal type. */
type ContextKeysOf<Middleware> = Middleware extends { contextSchema?: { shape: infer Shape } }
  ? string extends keyof Shape
    ? never
    : keyof Shape
  : never;

type NameOf<Tool> = Tool extends { name: infer Name extends string } ? (string extends Name ? never : Name) : never;

type ToolTypes<Tool> = [NameOf<Tool>] extends [never]
  ? unknown
  : { tools: { [Each in Tool as NameOf<Each>]: ArgumentsOf<Each> } };

type ArgumentsOf<Tool> = Tool extends { schema: { '~standard': { types?: { input: infer Input extends object } } } }
  ? Input
  : Record<string, unknown>;
