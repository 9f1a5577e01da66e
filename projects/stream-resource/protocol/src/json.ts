import * as engine from './engine';

/** `JSON.parse()`, but `undefined` for text that is no JSON. An integer past 2^53 keeps its digits for the way back. */
export function parseJson(text: string): unknown {
  return text ? engine.parseJson(text) : undefined;
}

/** `JSON.stringify()`, in which an integer past 2^53 has the digits that the server sent. */
export function writeJson(value: unknown): string {
  return engine.writeJson(value);
}
