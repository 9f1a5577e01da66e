import {
  asString,
  type BaseMessage,
  isRecord,
  type MessageContent,
  type MessageDelivery,
  type MessageOrigin,
  type MessageToolCall,
  setOwn,
  type Values,
} from 'stream-resource/internal';
import {
  mergeContent,
  mergeFields,
  reasoningOf,
  shareFields,
  textOf,
  Thoughts,
  toMessage,
} from 'stream-resource/internal/client';
import { PartialJson } from './partial-json';

interface StreamingCall {
  index: unknown;
  id: string | undefined;
  name: string;
  args: PartialJson;
  /** The input so far of a tool that takes text, as OpenAI's custom tools do. */
  text: { input: string } | undefined;
}

const END_REASON = /^(finish|stop|done)_?reason$/i;

/** The sum of one answer's chunks. */
export class Chunks {
  #content: MessageContent = '';
  readonly #thoughts = new Thoughts();
  /** Everything but the content and the calls, which few chunks change. */
  #fields: Values = {};
  /** The message that `#fields` makes, so that a token does not pay for reading them again. */
  #template: BaseMessage | undefined;
  /** Every call that a chunk has begun. A tool that the provider runs itself streams arguments, but never a name. */
  readonly #begun: StreamingCall[] = [];
  readonly #ids = new Set<string | undefined>();
  /** Those that have a name. */
  readonly #calls: StreamingCall[] = [];
  #shownCalls: MessageToolCall[] = [];

  get hasCalls(): boolean {
    return this.#calls.length > 0;
  }

  /** Whether the provider has said why the answer ends. */
  get isFinished(): boolean {
    const metadata = this.#fields['response_metadata'];
    return isRecord(metadata) && Object.keys(metadata).some((name) => END_REASON.test(name) && metadata[name]);
  }

  add(chunk: Values): void {
    for (const name in chunk) {
      const value = chunk[name];
      if (name === 'content' || name === 'content_blocks') this.#addContent(value);
      else if (isEmpty(value)) continue;
      else if (name === 'tool_call_chunks' && Array.isArray(value)) this.#addCalls(value);
      // Beside `tool_call_chunks`, these are the server's failed attempt to parse a fragment.
      else if (name.endsWith('tool_calls') && !isEmpty(chunk['tool_call_chunks'])) continue;
      else if (name !== 'type' && name !== 'chunk_position') this.#addField(name, value);
    }
  }

  toMessage(key: string, delivery: MessageDelivery, origin: MessageOrigin | undefined): BaseMessage {
    const template = (this.#template ??= this.#createTemplate(key, origin));
    const content = this.#content;
    const extra = template.additional_kwargs;
    const isWhole = delivery !== 'streaming';
    const [text, reasoning] = this.#thoughts.read(textOf(content, extra), reasoningOf(content, extra), isWhole);
    const message = { ...template, key, content, text, reasoning, delivery };
    if (this.#calls.length) message.tool_calls = this.#readCalls(isWhole);
    return message;
  }

  /** It has every field of the message, since adding one to a copy is slow. */
  #createTemplate(key: string, origin: MessageOrigin | undefined): BaseMessage {
    const calls = this.#calls.length ? { tool_calls: [] } : {};
    return toMessage({ ...this.#fields, ...calls, type: 'ai' }, key, 'streaming', origin);
  }

  #addContent(content: unknown): void {
    this.#content = mergeContent(this.#content, content);
    if (!this.#thoughts.isAbsent) this.#thoughts.add(textOf(mergeContent('', content)));
  }

  #addField(name: string, value: unknown): void {
    const old = this.#fields[name];
    if (old === value || (name === 'id' && old)) return;
    let merged = value;
    if (isRecord(old) && isRecord(value)) {
      // Metadata repeats, while `additional_kwargs` streams and usage adds up.
      if (name === 'response_metadata') merged = shareFields(old, { ...old, ...value });
      else merged = mergeFields(old, value, name === 'usage_metadata');
    } else if (Array.isArray(old) && Array.isArray(value)) merged = [...old, ...value];
    if (merged === old) return;
    setOwn(this.#fields, name, merged);
    this.#template = undefined;
  }

  #addCalls(chunks: unknown[]): void {
    for (const chunk of chunks) {
      if (!isRecord(chunk)) continue;
      const call = this.#callOf(chunk['index'], asString(chunk['id']));
      if (!call.name && (call.name = asString(chunk['name']) ?? '')) {
        this.#calls.push(call);
        this.#template = undefined;
      }
      const piece = asString(chunk['args']) ?? '';
      if (call.text || chunk['isCustomTool']) call.text = { input: (call.text?.input ?? '') + piece };
      else call.args.write(piece);
    }
  }

  /** Some providers give every call the same index, so a new id starts a new call. */
  #callOf(index: unknown, id: string | undefined): StreamingCall {
    const begun = this.#begun;
    // A call that has come with its id cannot be continued by another id, so most new calls need no search.
    const isNew = id && !this.#ids.has(id) && !this.#ids.has(undefined);
    let call = isNew
      ? undefined
      : begun.findLast((old) => (index == null || old.index === index) && (!id || (old.id ?? id) === id));
    if (!call) begun.push((call = { index, id, name: '', args: new PartialJson(), text: undefined }));
    this.#ids.add((call.id ??= id));
    return call;
  }

  #readCalls(exact: boolean): MessageToolCall[] {
    let shown = this.#shownCalls;
    for (let at = 0; at < this.#calls.length; at++) {
      const { id, name, args: json, text } = this.#calls[at]!;
      const old = shown[at];
      const parsed = text ?? json.read(exact);
      const args = isRecord(parsed) ? parsed : (old?.args ?? {});
      if (old?.args === args && old.id === id && old.name === name) continue;
      if (shown === this.#shownCalls) shown = shown.slice();
      shown[at] = { id, name, args, type: 'tool_call' };
    }
    return (this.#shownCalls = shown);
  }
}

function isEmpty(value: unknown): boolean {
  if (typeof value !== 'object') return value === undefined;
  if (Array.isArray(value)) return !value.length;
  for (const _ in value) return false;
  return true;
}
