import type { ChatLabels } from 'stream-resource/ui/labels';
import { element, type TreeElement } from '../markdown/tree';
import { linkTarget } from '../shared/addresses';
import type { Citation } from './citations';

/**
 * Holds a citation's place while the text is parsed. U+FDD0 is reserved for such use. The brackets around it are
 * punctuation, so `**bold.**` still closes before it.
 */
export const CITATION_MARK = /⸢\ufdd0(\d+)⸣/g;

/** The rest of a link, or of a word in Latin letters and the marks that close its emphasis or code. */
const REST_OF_WORD = /^(?:[^[\]\n]*\]\([^\s)]*\)|[\w/-]*(?:[*_~`]+(?![\p{L}\p{N}*]))?)/u;

export function withMarks(text: string, citations: readonly Citation[]): string {
  const marks = citations.flatMap(({ ends }, index) =>
    [...new Set(ends.map((end) => placeAt(text, end)))].map((place) => ({ place, index })),
  );
  let marked = '';
  let from = 0;
  for (const { place, index } of marks.sort((a, b) => a.place - b.place)) {
    if (!place) continue;
    marked += `${text.slice(from, place)}⸢\ufdd0${index}⸣`;
    from = place;
  }
  return marked + text.slice(from);
}

/** The end of the last words before `end`, since a mark on a fence, a rule or a bullet would change the Markdown. */
function placeAt(text: string, end: number): number {
  let place = Math.min(end, text.length);
  while (place > 0) {
    const start = text.lastIndexOf('\n', place - 1) + 1;
    const line = text.slice(start, place);
    if (!/^[\s>|:#*_+=$\\[\]-]*(\d+[.)]\s*|(```|~~~).*)?$/.test(line)) break;
    place = start - 1;
  }
  if (place <= 0) return 0;
  while (/[\s|]/.test(text[place - 1]!)) place--;
  const [before, after] = [text.slice(Math.max(place - 500, 0), place), text.slice(place, place + 500)];
  const rest = /\]\([^\s)]*$/.test(before) ? /^[^\s)]*\)/ : /:\/\/[!-(*-~]*$/.test(before) ? /^[!-~]*/ : REST_OF_WORD;
  // In the middle of an address, a mark would make a link to another host.
  return place + (rest.exec(after)?.[0].length ?? 0);
}

export function withoutMarks(text: string): string {
  return text.includes('\ufdd0') ? text.replace(CITATION_MARK, '') : text;
}

/** A source's title, with its page. */
export function nameOf({ title, page }: Citation, labels: ChatLabels): string {
  return page === undefined ? title : labels.sourcePage(title, page);
}

/** A link to the source, or for one without an address a button that leads to its entry under the answer. */
export function citationMark(
  index: number,
  { citations, labels }: { citations?: readonly Citation[]; labels: ChatLabels },
): TreeElement | [] {
  const citation = citations?.[index];
  if (!citation) return [];
  const name = nameOf(citation, labels);
  const title = [name, ...citation.quotes].join('\n').slice(0, 500);
  const shared = { class: 'sr-mark', title, 'aria-label': labels.source(index + 1, name) };
  const href = linkTarget(citation.href ?? '');
  return href
    ? element('a', [`${index + 1}`], { ...shared, href, target: '_blank', rel: 'noopener noreferrer' })
    : element('button', [`${index + 1}`], { ...shared, type: 'button', 'data-citation': `${index}` });
}
