// What the inspector tells of a run's request, of its effect on the state, and of the outbox.
import type { ɵTracedThread as TracedThread } from 'stream-resource';
import { filterKeys, getOwn, isRecord, parseJson, type RunSpec } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import { isSecretName, type Printer } from './printer';

export interface Section {
  title: string;
  text: string;
}

export type State = ReturnType<TracedThread['state']>;

export function describeRequest(spec: RunSpec, printer: Printer): Section[] {
  const { input, command, config, context, page, metadata, checkpointId, interruptBefore, interruptAfter } = spec;
  const pageContext = page?.context.map(({ description, value }) => ({ [description]: parseIfJson(value) }));
  printer.learn([config, context, pageContext]);
  return Object.entries({
    Input: input,
    Answers: command?.answers,
    Context: context,
    'Page context': pageContext,
    'Offered tools': page?.tools,
    Config: config,
    Options: { metadata, checkpointId, goto: command?.goto, interruptBefore, interruptAfter },
  })
    .filter(([, value]) => !isEmpty(value))
    .map(([title, value]) => ({ title, text: printer.print(value) }));
}

/** One section for each key that has changed. Of a list that has only grown, it shows the new items. */
export function describeChanges({ values: before }: State, { values: after }: State, printer: Printer): Section[] {
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    const [from, to] = [getOwn(before, key), getOwn(after, key)];
    if (isEqual(from, to)) return [];
    const old = from ?? [];
    const hasGrown = Array.isArray(old) && Array.isArray(to) && isEqual(old, to.slice(0, old.length));
    const change = hasGrown ? { added: to.slice(old.length) } : { from, to };
    return { title: `State: ${key}`, text: printer.print(isSecretName(key) ? { [key]: change } : change) };
  });
}

/** Empty if no new message reports its usage. */
export function describeUsage(before: State, after: State): string {
  const known = new Set(before.messages.map(({ key }) => key));
  const counts = after.messages.flatMap((message) => (known.has(message.key) ? [] : (message.usage_metadata ?? [])));
  const sum = (name: 'input_tokens' | 'output_tokens'): number =>
    counts.reduce((total, count) => total + (count[name] ?? 0), 0);
  return counts.length ? `${sum('input_tokens')} in, ${sum('output_tokens')} out` : '';
}

export function describeEntry(entry: ReturnType<TracedThread['entries']>[number], printer: Printer): Section {
  if (!('delivery' in entry)) return { title: entry.kind, text: printer.print(entry, 10_000) };
  const shown = filterKeys({ ...entry }, (name) => ['input', 'answers', 'options', 'delivery'].includes(name));
  return { title: `${entry.kind}: ${entry.state}, ${entry.delivery.state}`, text: printer.print(shown, 10_000) };
}

/** `pageContext()` sends a string as it is, and anything else as JSON text, whose keys may name secrets. */
function parseIfJson(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? parseJson(text) : text;
  } catch {
    return text;
  }
}

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return !value.length;
  return isRecord(value) ? Object.values(value).every((item) => item === undefined) : !value;
}
