import { PartialJson } from '../state/partial-json';

/** JSON starts the text, or follows a Markdown fence. A bracket in a sentence starts none. */
const BEFORE_JSON = /^\s*(?=[{[])|```(?:json)?\s*(?=[{[])/i;
/** Reading the end of a growing string copies all of it, so a long one is read once it has grown by this share. */
const LEAST_GROWTH = 1 / 256;

/** The JSON in one message's text, as that text grows. Each character is parsed once. */
export class JsonText {
  #json: PartialJson | undefined;
  #length = 0;
  #whole: string | undefined;

  read(text: string, isWhole: boolean): unknown {
    // A run can start over, and a stored message can be edited.
    if (text.length < this.#length || text !== (this.#whole ?? text)) [this.#json, this.#length] = [undefined, 0];
    this.#whole = isWhole ? text : undefined;
    if (text.length > this.#length * (isWhole ? 1 : 1 + LEAST_GROWTH)) {
      if (!this.#json) this.#begin(text);
      this.#json?.write(text.slice(this.#length));
      this.#length = text.length;
    }
    return this.#json?.read(isWhole);
  }

  #begin(text: string): void {
    const match = BEFORE_JSON.exec(text);
    if (!match) return;
    this.#json = new PartialJson();
    this.#length = match.index + match[0].length;
  }
}
