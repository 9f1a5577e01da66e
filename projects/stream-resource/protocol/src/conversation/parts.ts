// Attachments, between LangChain's content blocks and a protocol's parts.
import { StreamResourceError } from 'stream-resource';
import { asString, fileNameOf, isRecord, toList, type Values } from '../engine';
import type { EventOf } from '../events';
import type { ProtocolMessage as Message, ProtocolPart as Part, ProtocolSource } from './types';

type Source = NonNullable<Part['source']>;

/** Reads the blocks of LangChain, OpenAI and Anthropic, and AG-UI's own. */
export function toParts(content: unknown, message: Values): string | Part[] {
  return typeof content === 'object' && content
    ? toList(content).map((block) => toPart(block, message))
    : String(content ?? '');
}

export function toBlocks(content: Message['content']): unknown {
  return Array.isArray(content) ? content.filter(isRecord).map(toBlock) : (content ?? '');
}

/** A text block with its sources, as LangChain writes them. */
export function citing(text: string, sources: readonly ProtocolSource[]): Values {
  return { type: 'text', text, annotations: sources.map((source) => ({ type: 'citation', ...source })) };
}

export function filePart({ url, mimeType, filename }: EventOf<'file'>): Part {
  return toPart({ type: mimeType.split('/')[0], url, mimeType, filename }, {});
}

function toPart(given: unknown, message: Values): Part {
  const block: Values = isRecord(given) ? given : { text: String(given) };
  const type = String(block['type'] ?? 'text');
  if (typeof block['text'] === 'string') return { type: 'text', text: block['text'] };
  const inner = block[type] ?? block['source'];
  const fields: Values = isRecord(inner) ? { ...block, ...inner } : { url: inner, ...block };
  const source = sourceOf(fields);
  if (!source) {
    throw new StreamResourceError('usage', `This "${type}" block cannot be sent. Give it a url, or data.`);
  }
  const { filename = fileNameOf(block, message), metadata } = fields;
  return {
    type: /image|audio|video/.exec(type)?.[0] ?? 'document',
    source,
    metadata: filename ? { filename, ...(metadata as Values) } : ((metadata ?? undefined) as Values | undefined),
  };
}

function sourceOf(fields: Values): Source | undefined {
  const first = (...names: string[]): string | undefined => names.map((name) => asString(fields[name])).find(Boolean);
  const mimeType = first('mimeType', 'mime_type', 'media_type') ?? (first('format') && `audio/${first('format')}`);
  const value = first('value');
  if (value) return { type: fields['type'] as Source['type'], value, mimeType };
  const data = first('data', 'base64', 'file_data');
  const url = first('url');
  const inline = /^data:([^;,]+)[^,]*;base64,/.exec(data ?? url ?? '');
  if (inline) return { type: 'data', value: inline.input.slice(inline[0].length), mimeType: inline[1] };
  if (data) return { type: 'data', value: data, mimeType: mimeType ?? 'application/octet-stream' };
  if (url) return { type: 'url', value: url, mimeType };
  const id = first('fileId', 'file_id', 'id');
  return id ? { type: 'file', value: id, mimeType } : undefined;
}

export function toBlock(part: object): object {
  const { type, source, ...rest } = part as Part;
  if (!source) return part;
  return {
    ...rest,
    type: type === 'document' ? 'file' : type,
    [source.type === 'file' ? 'fileId' : source.type]: source.value,
    ...(source.mimeType && { mimeType: source.mimeType }),
  };
}
