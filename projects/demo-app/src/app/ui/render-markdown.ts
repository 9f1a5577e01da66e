import { Marked, Renderer, type Tokens } from 'marked';

const SAFE_URL = /^(https?|mailto):/i;

function asText(renderer: Renderer, text: string): string {
  return renderer.text({ type: 'text', raw: text, text });
}

function asLink(renderer: Renderer, token: Tokens.Link): string {
  if (!SAFE_URL.test(token.href)) return asText(renderer, token.raw);
  return Renderer.prototype.link.call(renderer, token).replace(/^<a /, '<a target="_blank" rel="noreferrer" ');
}

const markdown = new Marked({
  // With these two off, HTML is ordinary text, which is escaped.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    link(token): string {
      return asLink(this, token);
    },
    // An image's address can carry the conversation to a stranger, so it loads only if the reader opens it.
    image({ href, raw, text }): string {
      const label = `Image: ${text || href}`;
      return asLink(this, { type: 'link', href, raw, text, tokens: [{ type: 'text', raw: label, text: label }] });
    },
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    // The page has its own h1.
    heading(token): string {
      if (token.depth > 1) return Renderer.prototype.heading.call(this, token);
      return `<h2 class="title">${this.parser.parseInline(token.tokens)}</h2>\n`;
    },
    // These two scroll sideways, which a keyboard can do only with the focus on them.
    code(token): string {
      return Renderer.prototype.code.call(this, token).replace('<pre>', '<pre tabindex="0">');
    },
    table(token): string {
      return Renderer.prototype.table.call(this, token).replace('<table>', '<table tabindex="0">');
    },
  },
});

/** The HTML of each top-level block. While an answer streams, only the last of them changes. */
export function renderBlocks(source: string): string[] {
  return markdown
    .lexer(source)
    .map((block) => markdown.parser([block]))
    .filter(Boolean);
}

/** The words without the markup, for a screen reader. */
export function plainText(source: string): string {
  return new DOMParser().parseFromString(renderBlocks(source).join(''), 'text/html').body.textContent.trim();
}
