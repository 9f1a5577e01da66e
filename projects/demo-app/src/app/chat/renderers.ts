import type { Highlighter, MathRenderer } from 'stream-resource/ui';

export async function loadHighlighter(): Promise<Highlighter> {
  const { createLowlight, common } = await import('./languages');
  const lowlight = createLowlight(common);
  return (code, language) => lowlight.highlight(language, code).children;
}

/** MathML needs neither KaTeX's stylesheet nor its fonts. */
export async function loadMath(): Promise<MathRenderer> {
  const { default: katex } = await import('katex');
  return (tex, element, displayMode) => katex.render(tex, element, { displayMode, output: 'mathml', strict: false });
}
