/** Shorter parts of a header are cut out only as whole words, and the shortest not at all. */
const LONG = 7;
const SHORT = 4;

/** Cuts header values out of a server's text. It may quote a whole header, its token, or one of its cookies. */
export function redact(text: string, values: readonly string[]): string {
  const secrets = values
    .flatMap((value) => value.replace(/^(bearer|basic|token) /i, '').split(/[\s;,]+/))
    .flatMap((part) => [part, part.slice(part.indexOf('=') + 1).replaceAll('"', '')])
    .flatMap((part) => [part, ...new URLSearchParams(`=${part.replaceAll('+', '%2B')}`).values()])
    .filter(({ length }) => length >= SHORT)
    .sort((a, b) => b.length - a.length);
  return secrets.reduce((rest, secret) => {
    const isInWord = (at: number): boolean => /\w/.test((rest[at - 1] ?? '') + (rest[at + secret.length] ?? ''));
    return rest.replaceAll(secret, (found, at: number) => (secret.length < LONG && isInWord(at) ? found : '…'));
  }, text);
}
