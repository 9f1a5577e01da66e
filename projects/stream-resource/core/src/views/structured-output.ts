import { computed, type Signal } from '@angular/core';
import { type BaseMessage, getOwn, type MessageOrigin } from 'stream-resource/internal';
import { haveSameItems } from 'stream-resource/internal/client';
import { JsonText } from './json-text';
import { type AnyStreamResourceRef, bindingOf, layersOf, type Ref, settledMessages, viewOf } from './view';

/** A value of which any part may still be missing. */
export type DeepPartial<Value> = Value extends readonly (infer Item)[]
  ? DeepPartial<Item>[]
  : Value extends object
    ? { [Key in keyof Value]?: DeepPartial<Value[Key]> }
    : Value;

/** Where a model wrote some JSON. Of a message that this page did not see streaming, only `toolName` is known. */
export interface OutputOrigin extends MessageOrigin {
  /** The tool whose arguments it is. `undefined` for a message's text. */
  toolName: string | undefined;
}

type Picker = (origin: OutputOrigin) => boolean;

const UNKNOWN_ORIGIN: MessageOrigin = { node: '', namespace: [], tags: [], runId: null };

/**
 * A model's JSON answer, from its text or a tool call: growing while it streams, and then as the server stored it.
 *
 * ```ts
 * readonly outline = structuredOutput<Outline>(this.agent, ({ node }) => node === 'planner', { stateKey: 'outline' });
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 * @param pick Chooses among the model's answers and tool calls. The latest that it accepts is shown.
 * @param options `stateKey`: where the graph stores the value. Default: `structuredResponse`, or Python's
 * `structured_response`.
 */
export function structuredOutput<Value = Record<string, unknown>>(
  agent: AnyStreamResourceRef | Signal<AnyStreamResourceRef>,
  pick: (origin: OutputOrigin) => boolean,
  options: { stateKey?: string } = {},
): Signal<DeepPartial<Value> | undefined> {
  const keys = options.stateKey ? [options.stateKey] : ['structuredResponse', 'structured_response'];
  return viewOf(agent, (ref) => createView(ref, pick, keys)) as Signal<DeepPartial<Value> | undefined>;
}

function createView(ref: Ref, pick: Picker, stateKeys: string[]): Signal<unknown> {
  const streamed = latestOutput(() => {
    // A token that shows changes `messages()`, and one that is hidden changes the layers.
    ref.messages();
    return layersOf(ref).drafts.map(({ message }) => message);
  }, pick);
  const inMessages = latestOutput(settledMessages(ref), pick);
  const inState = computed(() => stateKeys.map((key) => getOwn(ref.value(), key)).find((value) => value != null));
  const stored = computed(() => inState() ?? inMessages() ?? undefined);
  const place = computed(() => [bindingOf(ref).seat()?.thread, ref.threadId(), ref.branch()], { equal: haveSameItems });
  let last: { value: unknown; over: unknown; place: unknown; runId: string | null } | undefined;
  return computed(() => {
    const [value, over, runId] = [streamed(), stored(), ref.runId()];
    if (value) last = { value, over, place: place(), runId };
    else if (value === null || last?.place !== place()) last = undefined;
    // A subgraph's step ends before the root state has its result, and the older value must not flash in between.
    const isAhead = runId && last?.runId === runId && last.over === over;
    return value ?? (isAhead ? undefined : over) ?? last?.value;
  });
}

/** The last JSON in these messages that `pick` accepts. `null` if all that looked like JSON has turned out to be prose. */
function latestOutput(messages: () => readonly BaseMessage[], pick: Picker): Signal<unknown> {
  let texts = new Map<string, JsonText>();
  return computed(() => {
    const known = texts;
    texts = new Map();
    const inText = ({ key, text, delivery }: BaseMessage): unknown => {
      texts.set(key, known.get(key) ?? new JsonText());
      return texts.get(key)!.read(text, delivery !== 'streaming');
    };
    const all = messages();
    let none: null | undefined;
    for (let at = all.length; at--;) {
      const message = all[at]!;
      if (message.type !== 'ai') continue;
      const accepts = (toolName?: string): boolean => pick({ ...(message.origin ?? UNKNOWN_ORIGIN), toolName });
      const output = message.tool_calls?.findLast(({ name }) => accepts(name))?.args ?? (accepts() && inText(message));
      if (output) return output;
      if (output === null) none = null;
    }
    return none;
  });
}
