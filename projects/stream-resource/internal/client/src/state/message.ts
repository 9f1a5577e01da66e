import {
  asString,
  type BaseMessage,
  filterKeys,
  getOwn,
  isRecord,
  type MessageContent,
  type MessageDelivery,
  type MessageOrigin,
  parseJson,
  setOwn,
  toList,
  type Values,
} from 'stream-resource/internal';
import { textFileIn } from './attachments';
import { reasoningOf, textOf } from './content';
import { Thoughts } from './thoughts';

const OUR_FIELDS = /^(key|text|reasoning|delivery|origin)$/;

const TYPES: Record<string, BaseMessage['type'] | 'remove'> = {
  human: 'human',
  user: 'human',
  tool: 'tool',
  function: 'tool',
  system: 'system',
  developer: 'system',
  remove: 'remove',
};

/** The fields of a message in any spelling: a string, a pair, a LangChain instance or its serialized forms. */
export function fieldsOf(raw: unknown): Values {
  if (Array.isArray(raw)) return { role: raw[0], content: raw[1] };
  if (!isRecord(raw)) return { type: 'human', content: raw };
  const { lc, id, kwargs, getType, data, content_blocks } = raw;
  if (lc && Array.isArray(id) && isRecord(kwargs)) return fieldsOf({ ...kwargs, type: kindOf(id.at(-1)) });
  if (isRecord(data) && 'content' in data && !('content' in raw)) return { ...data, type: raw['type'] };
  // LangChain JS writes a message that was built from `contentBlocks` without its `content`.
  if (content_blocks) return { ...filterKeys(raw, (key) => key !== 'content_blocks'), content: content_blocks };
  if (typeof getType !== 'function') return raw;
  const fields = filterKeys(raw, (key, value) => !key.startsWith('lc_') && value !== undefined);
  return { ...fields, type: getType.call(raw) };
}

export function idOf(raw: unknown): string | undefined {
  return asString(fieldsOf(raw)['id']);
}

/**
 * Middleware writes summaries and notices as human messages, since providers take a system message only at the start.
 * They count as `system` here, so that nothing shows, edits or regenerates them as the user's.
 */
export function typeOf(fields: Values): BaseMessage['type'] | 'remove' {
  const type = writtenTypeOf(fields);
  return type === 'human' && isFromMiddleware(fields) ? 'system' : type;
}

function isFromMiddleware({ additional_kwargs: extra }: Values): boolean {
  return isRecord(extra) && !!extra['lc_source'];
}

/** A speaker that LangChain does not know, such as a named critic, counts as `ai`. */
function writtenTypeOf({ type, role }: Values): BaseMessage['type'] | 'remove' {
  if (type === 'ai' || type === 'human' || type === 'tool') return type;
  const kind = kindOf(type);
  return kind === 'ai' ? kind : (getOwn(TYPES, kind) ?? getOwn(TYPES, kindOf(role)) ?? 'ai');
}

export function toMessage(
  raw: unknown,
  key: string,
  delivery: MessageDelivery = 'done',
  origin?: MessageOrigin,
): BaseMessage {
  const fields = fieldsOf(raw);
  const given = fields['content'] ?? '';
  const content = (typeof given === 'object' ? toList(given) : String(given)) as MessageContent;
  const extra = fields['additional_kwargs'];
  const type = typeOf(fields);
  const typed = type === 'human' && Array.isArray(content) ? content.filter((block) => !textFileIn(block)) : content;
  let [text, reasoning] = [textOf(typed, extra), reasoningOf(content, extra)];
  if (type === 'ai') [text, reasoning] = new Thoughts().add(text).read(text, reasoning, delivery !== 'streaming');
  const message: Values = { type, content, key, text, reasoning, delivery };
  for (const name in fields) {
    // Python writes null for an absent field.
    if (fields[name] != null && name !== 'origin' && !Object.hasOwn(message, name)) setOwn(message, name, fields[name]);
  }
  if (message['tool_calls']) message['tool_calls'] = toolCallsOf(message['tool_calls']);
  // Python moves it there when a stored message is sent again, as it is to close a tool call before it.
  if (isRecord(extra) && extra['usage_metadata']) message['usage_metadata'] ??= extra['usage_metadata'];
  if (origin) message['origin'] = origin;
  return message as unknown as BaseMessage;
}

/** A message to send, without the fields that are ours. It keeps `role` or `type`, since a graph may store it as given. */
export function toWireMessage(raw: unknown): Values {
  const message = filterKeys(fieldsOf(raw), (name) => !OUR_FIELDS.test(name));
  for (const name of ['role', 'type']) {
    // Servers refuse `User` and `HumanMessage`.
    const kind = kindOf(message[name]);
    if (/^(ai|assistant)$/.test(kind) || getOwn(TYPES, kind)) message[name] = kind;
    else if (!message[name]) delete message[name];
  }
  if (message['type'] === 'system' && isFromMiddleware(message)) message['type'] = 'human';
  return message;
}

/** A graph that stores messages as they were given can hold OpenAI's spelling of a call. */
function toolCallsOf(calls: unknown): unknown {
  const isClean = (call: unknown): boolean => isRecord(call) && isRecord(call['args']);
  if (Array.isArray(calls) && calls.every(isClean)) return calls;
  return toList(calls)
    .filter(isRecord)
    .map((call) => {
      const { name, args, arguments: text } = isRecord(call['function']) ? call['function'] : call;
      const parsed = args ?? parseJson(asString(text) ?? '');
      return { id: call['id'], name, args: isRecord(parsed) ? parsed : {} };
    });
}

/** `AIMessageChunk` → `ai`. */
function kindOf(name: unknown): string {
  return (asString(name) ?? '').toLowerCase().replace(/message(chunk)?$/, '');
}
