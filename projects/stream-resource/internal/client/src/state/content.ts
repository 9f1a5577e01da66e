import {
  asString,
  type ContentBlock,
  getOwn,
  isRecord,
  type MessageContent,
  setOwn,
  toList,
  type Values,
} from 'stream-resource/internal';
import { MAX_DEPTH } from './share';

/** Fields that name a block, which every chunk may repeat. */
const LABELS = /^(type|id|index|name|mime_?type|status)$/i;

/** A refusal is the model's answer too. OpenAI puts it in a block, or in `additional_kwargs`. */
export function textOf(content: MessageContent, extra?: unknown): string {
  return (typeof content === 'string' ? content : content.reduce(addText, '')) || refusalIn(extra);
}

function addText(text: string, block: unknown): string {
  if (typeof block === 'string') return text + block;
  return text + (isText(block) && !block['thought'] ? (asString(block['text']) ?? '') : refusalIn(block));
}

function refusalIn(fields: unknown): string {
  return (isRecord(fields) && asString(fields['refusal'])) || '';
}

/** Blocks come first: some providers repeat them in `additional_kwargs`. */
export function reasoningOf(content: MessageContent, extra: unknown): string {
  const inBlocks = typeof content === 'string' ? '' : content.reduce(addReasoning, '');
  if (inBlocks || !isRecord(extra)) return inBlocks;
  const { reasoning, reasoning_content } = extra;
  const own = asString(reasoning_content) ?? '';
  return isRecord(reasoning) ? addSummary(own, reasoning) : own;
}

function addReasoning(reasoning: string, block: unknown): string {
  if (isText(block)) return add(reasoning, block['thought'] && block['text'], '');
  if (!isRecord(block) || !isReasoning(block)) return reasoning;
  const bedrock = block['reasoningText'] ?? block['reasoning_content'];
  const given = block['thinking'] || block['reasoning'] || (isRecord(bedrock) && bedrock['text']);
  // Mistral's is a list of text blocks.
  const part = Array.isArray(given) ? textOf(given) : given;
  // Chunks with an index have been merged, so each block is a paragraph. Without one, a block may be a single word.
  return addSummary(add(reasoning, part, block['index'] == null ? '' : '\n\n'), block);
}

function addSummary(reasoning: string, { summary }: Values): string {
  return toList(summary).reduce<string>((sum, part) => add(sum, isRecord(part) && part['text'], '\n\n'), reasoning);
}

function add(text: string, part: unknown, separator: string): string {
  return asString(part) ? (text && text + separator) + part : text;
}

/** Whether the content holds something that `text` and `reasoning` do not tell of, such as an image. */
export function hasMedia(content: MessageContent): boolean {
  return Array.isArray(content) && content.some((block) => isRecord(block) && !isText(block) && !isReasoning(block));
}

export function mergeContent(content: MessageContent, chunk: unknown): MessageContent {
  if (typeof content === 'string' && typeof chunk === 'string') return content + chunk;
  const blocks = toBlocks(chunk);
  return blocks.length ? (mergeList(toBlocks(content), blocks, 0) as ContentBlock[]) : content;
}

/** Adds a chunk's fields to those so far, in new objects: the old ones may have been published. */
export function mergeFields(fields: Values, chunk: Values, sumNumbers = false, depth = 0): Values {
  const merged = { ...fields };
  for (const [key, added] of Object.entries(chunk)) {
    const old = getOwn(fields, key);
    let value = added ?? old;
    if (LABELS.test(key)) value = key === 'type' ? (old ?? added) : added === '' ? old : value;
    else if (typeof old === 'string' && typeof added === 'string') value = old + added;
    else if (typeof old === 'number' && typeof added === 'number' && sumNumbers) value = old + added;
    else if (depth > MAX_DEPTH) value = added;
    else if (Array.isArray(old) && Array.isArray(added)) value = mergeList(old, added, depth + 1);
    else if (isRecord(old) && isRecord(added)) value = mergeFields(old, added, sumNumbers, depth + 1);
    setOwn(merged, key, value ?? added);
  }
  return merged;
}

function mergeList(list: readonly unknown[], chunk: readonly unknown[], depth: number): unknown[] {
  const merged = [...list];
  for (const block of chunk) {
    const at = isRecord(block) ? continuedAt(merged, block) : -1;
    if (at < 0) merged.push(block);
    else merged[at] = mergeFields(merged[at] as Values, block as Values, false, depth);
  }
  return merged;
}

/** The position of the block that this one continues, or -1. */
function continuedAt(list: readonly unknown[], block: Values): number {
  const { index, type } = block;
  if (index != null) {
    const isDelta = !type || String(type).endsWith('_delta');
    return list.findLastIndex(
      (old) => isRecord(old) && old['index'] === index && (isDelta || !old['type'] || old['type'] === type),
    );
  }
  // Without an index, words run on. A block for each would make every token cost as much as the answer is long.
  const last = list.at(-1);
  const runsOn = (isText(block) || isReasoning(block)) && isRecord(last) && last['type'] === type;
  return runsOn && !last['thought'] === !block['thought'] ? list.length - 1 : -1;
}

function toBlocks(content: unknown): readonly unknown[] {
  return content === '' ? [] : toList(content).map((part) => (asString(part) ? { type: 'text', text: part } : part));
}

/** A block with a `source_type` is an attached file, even one of text. */
function isText(block: unknown): block is Values {
  return (
    isRecord(block) &&
    !block['source_type'] &&
    /^(text|text_delta|output_text|input_text)$/.test(asString(block['type']) ?? 'text')
  );
}

function isReasoning(block: Values): boolean {
  return /^(thinking|reasoning)/.test(asString(block['type']) ?? '');
}
