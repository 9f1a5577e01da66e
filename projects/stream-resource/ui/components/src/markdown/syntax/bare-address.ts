// markdown-it's linkify takes the words after `https://example.com然后` into the host's name, and finds `www.` only
// together with names such as `README.md`.
import type { StateInline } from 'markdown-it';

/** A host in Latin letters ends at another script, and a path at punctuation that is not ASCII. */
const ADDRESS =
  /(?:https?:\/\/|www\.)(?:(?!www\.[^ -~])[\w@:.\u00c0-\u024f-]+|\[[\da-f:]+\][\d:]*|[\p{L}\p{N}.-]+\.\p{L}+)(?:[/?#](?:(?!\*\*|~~|\[\^)[!#-;=?-_a-~\p{L}\p{N}\p{M}])*)?/iuy;
/** A Chinese, Japanese or Korean word that is joined to a Latin one, as in `/docs에서`, belongs to the sentence. */
const JOINED_WORD = /([a-z\d])[\u2e80-\ud7af].*/i;
/** Up to the next character that another rule may want, or the next address. */
const WORDS = /(?:[^\n!$&*<[\\\]_`~hw]|h(?!ttps?:\/\/)|w(?!ww\.))+/iy;

export function words(state: StateInline, silent: boolean): boolean {
  WORDS.lastIndex = state.pos;
  if (!WORDS.test(state.src)) return false;
  if (!silent) state.pending += state.src.slice(state.pos, WORDS.lastIndex);
  state.pos = WORDS.lastIndex;
  return true;
}

export function bareAddress(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  // A silent call looks for the end of a link's words, in which an address is only text.
  if (silent || state.linkLevel || /[a-z\d@/.]/i.test(src[pos - 1] ?? '')) return false;
  ADDRESS.lastIndex = pos;
  const match = ADDRESS.exec(src);
  const content = match && withoutPunctuation(match[0].replace(JOINED_WORD, '$1'));
  if (!content || !/^(www\.|https?:\/\/)./i.test(content)) return false;
  Object.assign(state.push('address', 'a', 0), { content, info: /^w/i.test(content) ? `http://${content}` : content });
  state.pos += content.length;
  return true;
}

/** Leaves to the sentence its last signs, an entity, and the brackets that the address has not opened. */
function withoutPunctuation(address: string): string {
  const surplus = (open: string, close: string): number => address.split(close).length - address.split(open).length;
  const unopened: Record<string, number> = { ')': surplus('(', ')'), ']': surplus('[', ']') };
  let end = address.length;
  for (; end; end--) {
    const last = address[end - 1]!;
    if (last === ';') end -= /&(\w+;)$/.exec(address.slice(Math.max(end - 12, 0), end))?.[1]!.length ?? 0;
    else if (last in unopened ? unopened[last]!-- <= 0 : !"?!.,:*_~'".includes(last)) break;
  }
  return address.slice(0, end);
}
