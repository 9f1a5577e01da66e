export type CopyResult = 'copied' | 'copyFailed';

const SHOWN_MS = 2000;

/** Shows how it went, and after a moment `undefined`. */
export async function copyText(text: string, show: (result: CopyResult | undefined) => unknown): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    show('copied');
  } catch {
    show('copyFailed');
  }
  setTimeout(() => show(undefined), SHOWN_MS);
}
