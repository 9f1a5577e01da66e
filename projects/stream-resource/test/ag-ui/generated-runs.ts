// Valid AG-UI runs, made from lists of choices so that fast-check can shrink them.
import fc from 'fast-check';
import { applyPatch, type Operation } from 'fast-json-patch';
import type { Event } from './script';

const key = fc.constantFrom('a', 'b', 'a/b', '~1', '', 'é');
const { json } = fc.letrec<{ json: unknown }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, '', 'x', null, true),
    fc.array(tie('json'), { maxLength: 3 }),
    record(tie('json')),
  ),
}));
function record(value: fc.Arbitrary<unknown>) {
  return fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });
}

const operation = fc.record({
  op: fc.constantFrom('add', 'add', 'replace', 'remove', 'move', 'copy', 'test'),
  at: fc.nat(),
  from: fc.nat(),
  key,
  value: json,
});
const step = fc.record({
  kind: fc.constantFrom(
    ...([
      'text',
      'pair',
      'reasoning',
      'calls',
      'state',
      'delta',
      'delta',
      'activity',
      'messages',
      'subagent',
      'noise',
    ] as const),
  ),
  deltas: fc.array(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 }),
  chunked: fc.boolean(),
  flag: fc.boolean(),
  value: record(json),
  operations: fc.array(operation, { minLength: 1, maxLength: 4 }),
});
export const steps = fc.array(step, { maxLength: 12, size: 'max' });

type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

export function runsOf(turns: Step[][]) {
  const writer = new Writer();
  return turns.map((turn) => {
    const question = { id: writer.id(), role: 'user', content: 'Go' } as const;
    writer.stored.push(question);
    return { question, events: turn.flatMap((one) => writer[one.kind](one)) };
  });
}

class Writer {
  /** What the server would put in a snapshot. */
  stored: Record<string, unknown>[] = [];
  private count = 0;
  private document: unknown = {};
  private lastActivity: { messageId: string; content: unknown } | undefined;

  id() {
    return `id-${++this.count}`;
  }

  text({ deltas, chunked, flag, value }: Step, more = {}): Event[] {
    const id = this.id();
    this.stored.push({ id, role: 'assistant', content: deltas.join(''), ...more });
    return spell(
      'TEXT_MESSAGE',
      { messageId: id },
      { role: 'assistant', ...(flag && { metadata: value }) },
      deltas,
      chunked,
    ).map((event) => ({ ...event, ...more }));
  }

  /** Two answers side by side, with the state changing between their words. */
  pair(given: Step): Event[] {
    const [a, b] = [this.text({ ...given, chunked: false }), this.text({ ...given, chunked: false })];
    return a.flatMap((event, at) => [event, b[at]!, ...(at === 1 ? this.delta(given) : [])]);
  }

  reasoning({ deltas, chunked, flag }: Step): Event[] {
    const messageId = this.id();
    const sealed = { type: 'REASONING_ENCRYPTED_VALUE', subtype: 'message', entityId: messageId, encryptedValue: 'x' };
    return [
      { type: 'REASONING_START', messageId },
      ...spell('REASONING_MESSAGE', { messageId }, chunked ? {} : { role: 'reasoning' }, deltas, chunked),
      ...(flag ? [sealed] : []),
      { type: 'REASONING_END', messageId },
    ];
  }

  calls(given: Step): Event[] {
    const events = given.flag ? this.text(given) : [];
    const parent = given.flag ? this.stored.at(-1) : undefined;
    const args = JSON.stringify(given.value);
    const ids = given.deltas.map(() => this.id());
    const results = ids.map((toolCallId) => ({
      id: this.id(),
      role: 'tool',
      toolCallId,
      content: `For ${toolCallId}`,
    }));
    const toolCalls = ids.map((id) => ({ id, type: 'function', function: { name: 'tool', arguments: args } }));
    if (parent) this.stored.push({ ...this.stored.pop(), toolCalls }, ...results);
    else ids.forEach((id, at) => this.stored.push({ id, role: 'assistant', toolCalls: [toolCalls[at]] }, results[at]!));
    const start = { toolCallName: 'tool', parentMessageId: parent?.['id'] };
    return [
      ...events,
      ...ids.flatMap((toolCallId) => spell('TOOL_CALL', { toolCallId }, start, args.match(/.{1,5}/gs)!, given.chunked)),
      ...results.map(({ id, ...fields }) => ({ type: 'TOOL_CALL_RESULT', messageId: id, ...fields })),
    ];
  }

  state({ value }: Step): Event[] {
    return [{ type: 'STATE_SNAPSHOT', snapshot: (this.document = value) }];
  }

  delta({ operations }: Step): Event[] {
    const [delta, document] = patchOf(this.document, operations);
    this.document = document;
    return [{ type: 'STATE_DELTA', delta }];
  }

  activity({ flag, chunked, value, operations }: Step): Event[] {
    const { lastActivity: last } = this;
    if (last && flag) {
      const [patch, content] = patchOf(last.content, operations);
      last.content = content;
      return [{ type: 'ACTIVITY_DELTA', messageId: last.messageId, activityType: 'patched', patch }];
    }
    if (last && chunked)
      return [{ type: 'ACTIVITY_SNAPSHOT', ...last, activityType: 'other', content: value, replace: false }];
    this.lastActivity = { messageId: this.id(), content: value };
    return [{ type: 'ACTIVITY_SNAPSHOT', ...this.lastActivity, activityType: 'card' }];
  }

  /** With `flag`, the server has rewritten the last answer. */
  messages({ flag }: Step): Event[] {
    const last = this.stored.at(-1)!;
    if (flag && last['role'] === 'assistant') this.stored.splice(-1, 1, { ...last, content: 'Rewritten' });
    return [{ type: 'MESSAGES_SNAPSHOT', messages: [...this.stored] }];
  }

  subagent(given: Step): Event[] {
    const tag = { subagentRunId: this.id() };
    return [
      { type: 'SUBAGENT_STARTED', name: 'helper', ...tag },
      ...this.text(given, tag),
      { type: 'SUBAGENT_FINISHED', ...tag },
    ];
  }

  noise({ value }: Step): Event[] {
    return [
      { type: 'STEP_STARTED', stepName: 'step' },
      { type: 'CUSTOM', name: 'note', value },
      { type: 'RAW', event: value },
      { type: 'STEP_FINISHED', stepName: 'step' },
    ];
  }
}

function spell(kind: string, id: object, start: object, deltas: string[], chunked: boolean): Event[] {
  if (chunked)
    return deltas.map((delta, at) => ({ type: `${kind}_CHUNK`, delta, ...(at % 2 ? {} : id), ...(at ? {} : start) }));
  const content = `${kind}_${kind === 'TOOL_CALL' ? 'ARGS' : 'CONTENT'}`;
  return [
    { type: `${kind}_START`, ...id, ...start },
    ...deltas.map((delta) => ({ type: content, ...id, delta })),
    { type: `${kind}_END`, ...id },
  ];
}

/** Aims each choice at a place in the document, and keeps those that apply. */
function patchOf(document: unknown, choices: Step['operations']): [Operation[], unknown] {
  const patch: Operation[] = [];
  for (const { op, at, from, key, value } of choices) {
    const places = placesIn(document);
    const [path, found] = places[at % places.length]!;
    const inside = Array.isArray(found)
      ? `${path}/${key ? '-' : 0}`
      : isObject(found)
        ? `${path}/${escape(key)}`
        : path;
    const source = places[from % places.length]![0];
    const moves = op === 'move' || op === 'copy';
    const target = op === 'add' || moves ? inside : path;
    // A move out of a list shifts the target, which fast-json-patch does not check.
    if (!target || (moves && !source) || (op === 'move' && (target.startsWith(source) || /\/\d$/.test(source))))
      continue;
    const made = {
      op,
      path: target,
      ...(moves ? { from: source } : op !== 'remove' && { value: op === 'test' ? found : value }),
    };
    document = applyPatch(document, [JSON.parse(JSON.stringify(made))], true, false).newDocument;
    patch.push(made as Operation);
  }
  return [patch, document];
}

function placesIn(value: unknown, path = ''): [string, unknown][] {
  const children = isObject(value) ? Object.entries(value) : [];
  return [[path, value], ...children.flatMap(([name, child]) => placesIn(child, `${path}/${escape(name)}`))];
}

const isObject = (value: unknown): value is object => typeof value === 'object' && !!value;
const escape = (name: string) => name.replaceAll('~', '~0').replaceAll('/', '~1');
