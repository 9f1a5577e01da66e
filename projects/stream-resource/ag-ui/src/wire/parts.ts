// Attachments, between LangChain's content blocks and AG-UI's parts.
import { StreamResourceError, ɵasString, ɵisRecord, ɵtoList } from 'stream-resource';
import type { Message, Part, Values } from './types';

type Source = NonNullable<Part['source']>;

/** Reads the blocks of LangChain, OpenAI and Anthropic, and AG-UI's own. */
export function toParts(content: unknown): string | Part[] {
  return typeof content === 'object' && content ? ɵtoList(content).map(toPart) : String(content ?? '');
}

export function toBlocks(content: Message['content']): unknown {
  return Array.isArray(content) ? content.filter(ɵisRecord).map(toBlock) : (content ?? '');
}

function toPart(given: unknown): Part {
  const block: Values = ɵisRecord(given) ? given : { text: String(given) };
  const type = String(block['type'] ?? 'text');
  if (typeof block['text'] === 'string') return { type: 'text', text: block['text'] };
  const inner = block[type] ?? block['source'];
  const fields: Values = ɵisRecord(inner) ? { ...block, ...inner } : { url: inner, ...block };
  const source = sourceOf(fields);
  if (!source) {
    throw new StreamResourceError('usage', `AG-UI cannot carry this "${type}" block. Give it a url, or data.`);
  }
  const { filename, metadata } = fields;
  return {
    type: /image|audio|video/.exec(type)?.[0] ?? 'document',
    source,
    metadata: filename ? { filename, ...(metadata as Values) } : (metadata ?? undefined),
  };
}

function sourceOf(fields: Values): Source | undefined {
  const first = (...names: string[]): string | undefined => names.map((name) => ɵasString(fields[name])).find(Boolean);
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

function toBlock(part: object): object {
  const { type, source, ...rest } = part as Part;
  if (!source) return part;
  return {
    ...rest,
    type: type === 'document' ? 'file' : type,
    [source.type === 'file' ? 'fileId' : source.type]: source.value,
    ...(source.mimeType && { mimeType: source.mimeType }),
  };
}
