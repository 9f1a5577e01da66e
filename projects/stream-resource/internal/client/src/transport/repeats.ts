// Most bytes of a stream repeat earlier ones. These parsers compare such text, and parse only the rest.
import { hasDigits, isRecord, parseJson, parseRounded, toList, type Values } from 'stream-resource/internal';

type Parser = (text: string) => unknown;

/** How many parallel nodes can take turns before their metadata is parsed again. */
const REMEMBERED_TAILS = 8;

/** Parses `[chunk, metadata]`, whose metadata is the same for every token of a model call. */
export function createTokenParser(): Parser {
  const tails: { tail: string; metadata: unknown }[] = [];
  return (text) => {
    for (let at = 0; at < tails.length; at++) {
      const { tail, metadata } = tails[at]!;
      if (text.slice(-tail.length) !== tail || text[0] !== '[') continue;
      const message = parseRounded(text.slice(1, -tail.length));
      if (message) return [message, metadata];
    }
    const token = parseRounded(text);
    const written = Array.isArray(token) && token.length === 2 && write(token[1]);
    if (written && tails.unshift({ tail: `,${written}]`, metadata: token[1] }) > REMEMBERED_TAILS) tails.pop();
    return token;
  };
}

/** A list in a state, with its text from its key to the end of its last item. */
interface Head {
  text: string;
  key: string;
  items: unknown[];
}

/** Stands in for a head's items. No server can send it, so finding it in the parsed state proves the place. */
const MARK = /* @__PURE__ */ Math.random();
/** How much of a head is searched for. Comparing the rest is faster than searching for it. */
const SOUGHT_CHARS = 200;

/** Parses states. Most of one is usually its messages, and those start with all the messages of the state before. */
export function createStateParser(): Parser {
  let head: Head | undefined;
  return (text) => {
    const continued = head && parseAround(head, text);
    const known = continued && head;
    const state = continued ?? parseJson(text);
    if (!isRecord(state)) return state;
    const key = mainListOf(state);
    if (key !== known?.key || toList(state[key]).length > known.items.length) head = headOf(text, state, key) ?? known;
    return state;
  };
}

/** The state, if the text holds the head. */
function parseAround({ text: known, key, items }: Head, text: string): Values | undefined {
  const start = text.indexOf(known.slice(0, SOUGHT_CHARS));
  const end = start + known.length;
  if (start < 0 || text.slice(start, end) !== known) return undefined;
  const state = parseJson(`${text.slice(0, start)}"${key}":[${MARK}${text.slice(end)}`);
  const rest = isRecord(state) && state[key];
  // Joining the two parts would drop the digits of a large number that is itself an item.
  const isJoinable = Array.isArray(rest) && rest[0] === MARK && !hasDigits(rest);
  return isJoinable ? { ...state!, [key]: items.concat(rest.slice(1)) } : undefined;
}

/** The messages, or where they go by another name, the longest list. */
function mainListOf(state: Values): string {
  if (Array.isArray(state['messages'])) return 'messages';
  const lengthOf = (key: string): number => toList(state[key]).length;
  return Object.keys(state).reduce((longest, key) => (lengthOf(key) > lengthOf(longest) ? key : longest), '');
}

/** `undefined` if the list is not written as we would write it, or is too small a part to repay checking it. */
function headOf(text: string, state: Values, key: string): Head | undefined {
  const items = toList(state[key]).slice();
  const last = /^[a-z]\w*$/i.test(key) && items.every(isRecord) && items.length && write(items.at(-1));
  if (!last) return undefined;
  const start = text.indexOf(`"${key}":[${write(items[0])?.slice(0, SOUGHT_CHARS)}`);
  const end = text.indexOf(`${last}]`, start) + last.length;
  if (start < 0 || (end - start) * 2 < text.length) return undefined;
  const head = { text: text.slice(start, end), key, items };
  // Either end may have been found in another list, and then items or keys are missing.
  const again = parseAround(head, text);
  const isWhole = again && toList(again[key]).length === items.length;
  return isWhole && Object.keys(again).length === Object.keys(state).length ? head : undefined;
}

/** `undefined` for what is nested too deep to write, which is then parsed each time. */
function write(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
