import { textIn, type WireEvent } from './wire';

/** The types of the events that a chunk stands for, and the field that holds its id. */
type Form = readonly [start: string, content: string, end: string, idField: string];

const FORMS = new Map<string, Form>([
  ['TEXT_MESSAGE_CHUNK', ['TEXT_MESSAGE_START', 'TEXT_MESSAGE_CONTENT', 'TEXT_MESSAGE_END', 'messageId']],
  ['TOOL_CALL_CHUNK', ['TOOL_CALL_START', 'TOOL_CALL_ARGS', 'TOOL_CALL_END', 'toolCallId']],
  [
    'REASONING_MESSAGE_CHUNK',
    ['REASONING_MESSAGE_START', 'REASONING_MESSAGE_CONTENT', 'REASONING_MESSAGE_END', 'messageId'],
  ],
]);

const ENDS_OWN_CHUNKS = /^(TEXT_|TOOL_|REASONING_(?!ENCRYPTED)|SUBAGENT_(?!STARTED))/;

/** Spells chunks out as start, content and end. A chunked message ends when its agent goes on to something else. */
export class ChunkForms {
  /** By sub-agent, with the latest id last. Only tool calls can be open side by side. */
  readonly #open = new Map<string | undefined, { form: Form; ids: unknown[] }>();

  /** `undefined` for an event that stands for itself alone. */
  expand(event: WireEvent): WireEvent[] | undefined {
    const form = FORMS.get(event.type);
    if (form) return this.#chunk(event, form);
    if (!this.#open.size) return undefined;
    if (event.type === 'MESSAGES_SNAPSHOT') return [...[...this.#open.keys()].flatMap((at) => this.#end(at)), event];
    const agent = textIn(event['subagentRunId']);
    // A step ends a call, which can then run. An answer may well go on in the next step.
    const ends = event.type.startsWith('STEP_')
      ? this.#open.get(agent)?.form[3] === 'toolCallId'
      : ENDS_OWN_CHUNKS.test(event.type);
    return ends ? [...this.#end(agent), event] : undefined;
  }

  #chunk(event: WireEvent, form: Form): WireEvent[] {
    const [start, content, , idField] = form;
    const agent = textIn(event['subagentRunId']) ?? this.#agentOf(form, event[idField]);
    const open = this.#open.get(agent);
    const ids = open?.form === form ? open.ids : [];
    const id = event[idField] ?? ids.at(-1);
    const delta = { ...event, type: content, [idField]: id };
    if (id === undefined || id === ids.at(-1)) return [delta];
    const besides = idField === 'toolCallId' ? ids : [];
    const ended = besides.length ? [] : this.#end(agent);
    this.#open.set(agent, { form, ids: [...besides.filter((other) => other !== id), id] });
    return besides.includes(id) ? [delta] : [...ended, { ...delta, type: start }, delta];
  }

  /** A chunk that goes on with a sub-agent's message need not name that sub-agent again. */
  #agentOf(form: Form, id: unknown): string | undefined {
    if (id == null && this.#open.get(undefined)?.form === form) return undefined;
    for (const [agent, open] of this.#open) {
      if (open.form === form && (id == null || open.ids.includes(id))) return agent;
    }
    return undefined;
  }

  #end(agent: string | undefined): WireEvent[] {
    const open = this.#open.get(agent);
    this.#open.delete(agent);
    return open?.ids.map((id) => ({ type: open.form[2], [open.form[3]]: id })) ?? [];
  }
}
