import type { ContentBlock, MessageContent } from 'stream-resource';
import { fileNameOf, textFileIn } from 'stream-resource/internal/client';
import { firstText, isRecord, listOf, recordOf, type Values } from './values';

/** An image or a file of a message, whichever way its provider spells it. */
export interface Attachment {
  isImage: boolean;
  name: string | undefined;
  /** A `data:` URL for one that is inline. */
  address: string | undefined;
}

const MEDIA_TYPE = /^(input_)?(image|image_url|file|document|audio|video|media|text-plain)$/;

function isAttachment(block: unknown): block is ContentBlock {
  return isRecord(block) && (MEDIA_TYPE.test(String(block['type'])) || !!block['source_type'] || !!textFileIn(block));
}

export function attachedBlocks(content: unknown): ContentBlock[] {
  return listOf(content).filter(isAttachment);
}

/** @param message The block's message, which holds the names of its images. */
export function readAttachment(block: ContentBlock, message?: { additional_kwargs?: unknown }): Attachment {
  const nested = [block['metadata'], block['extras'], block['source'], block['file'], block['image_url']];
  const fields: Values = Object.assign({}, ...nested.map(recordOf), block);
  const read = (...names: string[]): string | undefined => firstText(...names.map((name) => fields[name]));
  const type = read('mimeType', 'mime_type', 'media_type') ?? '';
  const data = read('data', 'base64', 'file_data');
  return {
    isImage: String(block.type).includes('image') || type.startsWith('image/'),
    name: read('filename', 'name', 'title') ?? fileNameOf(block, message),
    address: read('url', 'image_url') ?? (!data || data.startsWith('data:') ? data : `data:${type};base64,${data}`),
  };
}

export function contentOf(text: string, attached: readonly ContentBlock[]): MessageContent {
  return attached.length ? [...(text ? [{ type: 'text', text }] : []), ...attached] : text;
}

/** A ref does not tell its `messagesKey`, so this is the end of the first list that looks like messages. */
function lastMessageIn(input: unknown): Values | undefined {
  return Object.values(recordOf(input))
    .map((value) => recordOf(listOf(value).at(-1)))
    .find((last) => (last['role'] || last['type']) && 'content' in last);
}

/** The words of the message that an input sends, or else the names of its files. */
export function summaryOf(input: unknown): string | undefined {
  const message = lastMessageIn(input);
  const content = message?.['content'];
  const words = listOf(content).map((block) => !isAttachment(block) && recordOf(block)['text']);
  const names = attachedBlocks(content).map((block) => readAttachment(block, message).name);
  return firstText(content, ...words, ...names)?.slice(0, 200);
}
