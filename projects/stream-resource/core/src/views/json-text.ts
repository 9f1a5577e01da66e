import { PartialJson } from '../state/partial-json';

/** How JSON begins, as `[The docs](…)` and `{name}` do not. A bracket later in a sentence starts none. */
const BEFORE_LEADING_JSON = /^\s*(?=(?:\[\s*)*\{\s*["}]|(?:\[\s*)+(?:["\]\d-]|(?:true|false|null)\b))/;
const BEFORE_FENCED_JSON = /```(?:json)?\s*(?=[{[])/i;
/** Reading the end of a growing string copies all of it, so a long one is read once it has grown by this share. */
const LEAST_GROWTH = 1 / 256;

/** The JSON in one message's text, as that text grows. Each character is parsed once. */
export class JsonText {
  #json: PartialJson | undefined;
  #length = 0;
  #whole: string | undefined;
  /** A list that starts the text may still turn out to be a link or a citation, such as `[1] Smith`. */
  #leadingList: 'unsure' | 'prose' | undefined;

  /** `null` takes back what an earlier read gave. */
  read(text: string, isWhole: boolean): unknown {
    // A run can start over, and a stored message can be edited.
    if (text.length < this.#length || text !== (this.#whole ?? text)) {
      this.#json = this.#leadingList = undefined;
      this.#length = 0;
    }
    this.#whole = isWhole ? text : undefined;
    if (text.length > this.#length * (isWhole ? 1 : 1 + LEAST_GROWTH)) this.#take(text);
    return this.#json ? this.#json.read(isWhole) : this.#leadingList && null;
  }

  #take(text: string): void {
    const from = this.#json ? this.#length : this.#begin(text);
    this.#length = text.length;
    if (!this.#json) return;
    const added = text.slice(from);
    const after = added.slice(this.#json.write(added));
    if (this.#leadingList !== 'unsure') return;
    if (this.#json.isMalformed || /^[ \t]*\S/.test(after)) {
      this.#leadingList = 'prose';
      this.#json = undefined;
      this.#take(text);
    } else if (after.includes('\n')) this.#leadingList = undefined;
  }

  /** Returns where the JSON starts, if there is any. */
  #begin(text: string): number | undefined {
    const leading = this.#leadingList ? null : BEFORE_LEADING_JSON.exec(text);
    const match = leading ?? BEFORE_FENCED_JSON.exec(text);
    if (!match) return undefined;
    this.#json = new PartialJson();
    const start = match.index + match[0].length;
    if (leading && /^\[(?!\s*\{)/.test(text.slice(start))) this.#leadingList = 'unsure';
    return start;
  }
}
