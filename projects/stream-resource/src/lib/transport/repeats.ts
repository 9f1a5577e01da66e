// Most bytes of a stream repeat earlier ones. These parsers compare such text, and parse only the rest.
import { isRecord, parseJson, type Values } from '../protocol/json';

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
      const message = parseJson(text.slice(1, -tail.length));
      if (message) return [message, metadata];
    }
    const token = parseJson(text);
    const written = Array.isArray(token) && token.length === 2 && write(token[1]);
    if (written && tails.unshift({ tail: `,${written}]`, metadata: token[1] }) > REMEMBERED_TAILS) tails.pop();
    return token;
  };
}

/** A state's text up to the end of the last item in the list that it starts with. */
interface Head {
  text: string;
  key: string;
  items: unknown[];
}

/** Parses states. One usually starts with the messages, and those with all the messages of the state before. */
export function createStateParser(): Parser {
  let head: Head | undefined;
  return (text) => {
    const continued = head && parseAfter(head, text);
    const known = continued && head;
    const state = continued ?? parseJson(text);
    if (!isRecord(state)) return state;
    const [key = '', nextKey] = Object.keys(state);
    const items = state[key];
    if (!Array.isArray(items) || items.length === known?.items.length) return state;
    const end = endOfList(text, key, items.at(-1), nextKey, known?.text.length);
    head = end ? { text: text.slice(0, end), key, items: items.slice() } : undefined;
    return state;
  };
}

function parseAfter({ text: start, key, items }: Head, text: string): Values | undefined {
  if (text.slice(0, start.length) !== start) return undefined;
  const state = parseJson(`{"${key}":[null${text.slice(start.length)}`) as Values | undefined;
  const rest = state?.[key];
  return Array.isArray(rest) ? { ...state, [key]: items.concat(rest.slice(1)) } : undefined;
}

/** Where the last item of the state's first list ends, or 0 if the text is not written as we would write it. */
function endOfList(text: string, key: string, last: unknown, nextKey: string | undefined, from = 0): number {
  const item = /^[a-z]\w*$/i.test(key) && text.startsWith(`{"${key}":[`) && isRecord(last) && write(last);
  // A match inside an earlier item does no harm: what follows it has too many closing brackets to be parsed.
  const at = item ? text.indexOf(`${item}]${nextKey === undefined ? '}' : `,${write(nextKey)}:`}`, from) : -1;
  return item && at > 0 ? at + item.length : 0;
}

/** `undefined` for what is nested too deep to write, which is then parsed each time. */
function write(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
