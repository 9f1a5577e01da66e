const OPEN = '<think>';
const CLOSE = '</think>';

/**
 * Parts `<think>…</think>` at the start of an answer from the rest, as DeepSeek R1 and Qwen write it where the server
 * does not part them. It takes the text piece by piece, since searching all of it would cost each token its length.
 */
export class Thoughts {
  #phase: 'start' | 'thinking' | 'answering' | 'none' = 'start';
  /** The end of the text so far, which may yet turn out to be a tag or the space before one. */
  #held = '';
  #reasoning = '';
  #text = '';

  /** True once the answer has begun with anything else. */
  get isAbsent(): boolean {
    return this.#phase === 'none';
  }

  add(piece: string): this {
    let rest = this.#held + piece;
    this.#held = '';
    if (this.#phase === 'start') {
      const start = rest.trimStart();
      if (start.startsWith(OPEN)) [this.#phase, rest] = ['thinking', start.slice(OPEN.length)];
      else if (OPEN.startsWith(start)) this.#held = rest;
      else this.#phase = 'none';
    }
    if (this.#phase === 'thinking') rest = this.#think(rest);
    if (this.#phase === 'answering') this.#text += this.#text ? rest : rest.trimStart();
    return this;
  }

  /** The message's `text` and `reasoning`, given those that its content has with the tags left in. */
  read(text: string, reasoning: string, isWhole: boolean): [text: string, reasoning: string] {
    if (this.#phase === 'none') return [text, reasoning];
    if (this.#phase === 'start') return [this.#held.includes('<') && !isWhole ? '' : text, reasoning];
    const thoughts = this.#reasoning + (isWhole ? this.#held.trimEnd() : '');
    return [this.#text, reasoning && thoughts ? `${reasoning}\n\n${thoughts}` : reasoning || thoughts];
  }

  /** Gives what follows the closing tag. */
  #think(rest: string): string {
    const close = rest.indexOf(CLOSE);
    const last = rest.lastIndexOf('<');
    const end = close >= 0 ? close : last >= 0 && CLOSE.startsWith(rest.slice(last)) ? last : rest.length;
    const words = rest.slice(0, end).trimEnd();
    this.#reasoning += this.#reasoning ? words : words.trimStart();
    if (close < 0) this.#held = rest.slice(words.length);
    else this.#phase = 'answering';
    return rest.slice(end + CLOSE.length);
  }
}
