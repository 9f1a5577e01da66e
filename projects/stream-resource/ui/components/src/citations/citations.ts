import type { BaseMessage } from 'stream-resource';
import { linkTarget } from '../shared/addresses';
import { firstText, listOf, recordOf, type Values } from '../shared/values';

/** A source of an answer, or one page of it. */
export interface Citation {
  title: string;
  /** An `http`, `https` or `mailto` address. */
  href?: string;
  page?: number;
  /** The source's own words. */
  quotes: string[];
  /** Where its marks go: the offsets in the text at which the passages that cite it end. */
  ends: number[];
}

/** One use of a source. `end` is an offset in all the text blocks together. */
interface Note {
  fields: Values;
  end?: number;
}

/** Each source once, in the order of first use, whichever way its provider spells it. */
export function citationsOf(message: BaseMessage, untitled: string): Citation[] {
  const notes: Note[] = [];
  let written = typeof message.content === 'string' ? message.content : '';
  for (const part of listOf(message.content)) {
    const block = typeof part === 'string' ? { text: part } : recordOf(part);
    const text = block['thought'] || block['source_type'] ? '' : (firstText(block['text']) ?? '');
    // LangChain and OpenAI call them annotations, and Anthropic citations.
    notes.push(...notesOn(text, written.length, [...listOf(block['annotations']), ...listOf(block['citations'])]));
    written += text;
  }
  const extra: Values = { ...message.additional_kwargs, ...message.response_metadata };
  notes.push(...notesOn(written, 0, listOf(extra['annotations'])));
  notes.push(...groundingNotes(written, recordOf(extra['groundingMetadata'] ?? extra['grounding_metadata'])));

  // `text` lacks the thoughts that a model wrote before its answer.
  const skipped = Math.max(written.length - message.text.length, 0);
  const found = new Map<string, Citation>();
  for (const { fields, end } of notes) {
    const source = sourceOf(fields, untitled);
    if (!source) continue;
    const key = `${source.page} ${source.href ?? source.title}`;
    const citation = found.get(key) ?? source;
    found.set(key, citation);
    citation.quotes = [...new Set([...citation.quotes, ...source.quotes])];
    if (end !== undefined && end > skipped) citation.ends.push(end - skipped);
  }
  return [...found.values()];
}

function sourceOf(fields: Values, untitled: string): Citation | undefined {
  const href = linkTarget(firstText(fields['url'], fields['uri'], fields['source']) ?? '');
  const quote = firstText(read(fields, 'citedText'))?.trim();
  const page = numberIn(
    fields['page'],
    read(fields, 'pageNumber'),
    fields['start_page_number'],
    pageOfLangChain(fields),
  );
  const index = numberIn(fields['document_index']);
  const title =
    firstText(fields['title'], fields['document_title'], fields['filename'], href && new URL(href).host) ??
    (index === undefined ? quote && untitled : `${untitled} ${index + 1}`);
  return title ? { title, href, page, quotes: quote ? [quote] : [], ends: [] } : undefined;
}

function notesOn(text: string, start: number, notes: readonly unknown[]): Note[] {
  return notes.map(recordOf).flatMap((note) => {
    const fields = { ...recordOf(note['extras']), ...recordOf(note['url_citation']), ...note };
    // LangChain's Python copy of Gemini's grounding, which is read where Gemini put it.
    if (fields['google_ai_metadata']) return [];
    return { fields, end: text || start ? start + endOf(fields, text) : undefined };
  });
}

/** LangChain JS gives Anthropic's positions in the source under the names of positions in the answer. */
const ANTHROPIC_SOURCE = /^(char|page|block|url|search)$/;

function pageOfLangChain(fields: Values): unknown {
  return fields['source'] === 'page' ? fields['startIndex'] : undefined;
}

/** Without a position a note is about its whole block. OpenAI counts characters, of which an emoji is one. */
function endOf(fields: Values, text: string): number {
  if (ANTHROPIC_SOURCE.test(String(fields['source']))) return text.length;
  const end = numberIn(read(fields, 'endIndex'), fields['file_id'] && (fields['index'] ?? read(fields, 'startIndex')));
  if (end === undefined) return text.length;
  return /[\ud800-\udbff]/.test(text) ? [...text].slice(0, end).join('').length : Math.min(end, text.length);
}

/** Gemini lists its sources, and apart from them the passages that each one supports. */
function groundingNotes(text: string, grounding: Values): Note[] {
  const sources = listOf(read(grounding, 'groundingChunks')).map((chunk) => {
    const fields = recordOf(Object.values(recordOf(chunk)).find(Boolean));
    return { ...fields, citedText: fields['text'] };
  });
  const uses = listOf(read(grounding, 'groundingSupports')).flatMap((support) => {
    const end = endOfSegment(text, recordOf(recordOf(support)['segment']));
    return listOf(read(recordOf(support), 'groundingChunkIndices')).map((at) => ({
      fields: sources[Number(at)] ?? {},
      end,
    }));
  });
  return [...uses, ...sources.map((fields) => ({ fields }))];
}

/** Gemini counts the bytes of UTF-8, from the start of one part of the answer, so its copy of the words decides. */
function endOfSegment(text: string, segment: Values): number | undefined {
  const bytes = new TextEncoder().encode(text).subarray(0, numberIn(read(segment, 'endIndex')) ?? 0);
  const before = new TextDecoder().decode(bytes);
  const words = firstText(segment['text']) ?? '';
  if (before.endsWith(words)) return before.length;
  return text.includes(words) ? text.indexOf(words) + words.length : undefined;
}

/** A field by its name in JavaScript, or else in Python. */
function read(fields: Values, name: string): unknown {
  return fields[name] ?? fields[name.replace(/[A-Z]/g, '_$&').toLowerCase()];
}

function numberIn(...values: unknown[]): number | undefined {
  return values.find((value): value is number => Number.isInteger(value));
}
