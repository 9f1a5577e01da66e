import fc from 'fast-check';
import markdownIt from 'markdown-it';
import { lines, markdown, setUp, texts, withMath } from './markdown-host';

const code = (count: number) => `\`\`\`ts\n${lines(count, (at) => (at % 9 === 8 ? '' : `const v${at} = 1;`))}\n\`\`\``;
const table = (count: number) => `| a | b |\n|---|--:|\n${lines(count, (at) => `| **r${at}** | ${at} |`)}`;
const list = (count: number) => lines(count, (at) => `${at + 3}. item *${at}*`);
const inside = (first: string, next: string, text: string) => first + text.replaceAll('\n', `\n${next}`);

/** Attributes may come in any order. */
function shape(node: Node): unknown {
  if (!(node instanceof Element)) return node.nodeValue;
  const attributes = [...node.attributes].map(({ name, value }) => `${name}=${value}`).sort();
  return [node.localName, attributes, [...node.childNodes].map(shape)];
}
const content = (host: Element) => JSON.stringify([...host.childNodes].map(shape));

describe('streamed in any pieces', () => {
  const inline = fc
    .array(
      fc.constantFrom(
        ...['word', '**bold**', '*it*', '***both***', '`a*b`', '~~no~~', 'snake_case', '$5', '2', 'é😀', '&amp;'],
        ...['[link](https://a.test/x_(y))', '![pic](https://a.test/p.png)', '<b>', '$x_1$', '\\*', '*', '[', '|', '`'],
      ),
      { minLength: 1, maxLength: 5 },
    )
    .map((words) => words.join(' '));
  const prefix = fc.constantFrom('', '', '# ', '> ', '- ', '- [x] ', '1. ', '2. ', '  - ', '    ', '> - ', '   ');
  const block = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(prefix, inline).map((parts) => parts.join('')) },
    { weight: 2, arbitrary: fc.constantFrom('---', '===', '```', '~~~py', '$$', '<div>', '| a | b |', '|-|-|', '-') },
    fc.nat(120).map(code),
    fc.nat(25).map(table),
    fc.nat(6).map(list),
    fc.constantFrom('[^1]: A note', 'Noted[^1]', '\\[\na\n+ b\n\\]', 'مرحبا بكم', '>'),
  );
  const containers = fc.constantFrom(
    ['- ', '  '],
    ['10. ', '    '],
    ['> ', '> '],
    ['- Top\n  ', '  '],
    ['-\n  ', '  '],
  );
  const nested = (blocks: fc.Arbitrary<string>) =>
    fc
      .tuple(containers, fc.array(blocks, { maxLength: 4 }), fc.constantFrom('\n', '\n\n'))
      .map(([[first, next], parts, gap]) => inside(first, next, parts.join(gap)));
  const anyBlock = fc.oneof({ weight: 3, arbitrary: block }, nested(block), nested(nested(block)));
  const textOf = (blocks: fc.Arbitrary<string>) =>
    fc
      .array(fc.tuple(blocks, fc.constantFrom('\n', '\n\n', '\r\n\r\n')), { maxLength: 10 })
      .map((parts) => parts.flat().join(''));
  const cuts = fc.array(fc.nat(1000), { maxLength: 25 });
  const prefixes = (text: string, at: number[]) =>
    [...at.toSorted((a, b) => a - b), 1000].map((cut) => text.slice(0, Math.round((text.length * cut) / 1000)));
  const runs = { seed: 15, numRuns: Number(process.env['MARKDOWN_RUNS'] ?? 100) };

  beforeEach(withMath);

  it('ends as the same DOM as the whole text', () => {
    const withLinks = fc.oneof(
      { weight: 5, arbitrary: anyBlock },
      fc.constantFrom('See [a][1]', '[1]: https://a.test'),
    );
    fc.assert(
      fc.property(textOf(withLinks), cuts, (text, at) => {
        const show = markdown();
        for (const start of prefixes(text, at)) show(start, true);
        expect(content(show(text))).toBe(content(markdown()(text)));
      }),
      runs,
    );
  });

  it('is that DOM already before the end is known, once its last block is closed', () => {
    fc.assert(
      fc.property(textOf(anyBlock), cuts, (start, at) => {
        // The fence ends a formula that is never closed, which counts as one for as long as it may be.
        const text = `${start}\n\n\`\`\`\n\`\`\`\n\nThe end.\n\n`;
        const show = markdown();
        for (const part of prefixes(text, at)) show(part, true);
        expect(content(show(text, true))).toBe(content(markdown()(text)));
      }),
      runs,
    );
  });
});

describe('while it streams', () => {
  it('never shows syntax', () => {
    const text = [
      '## A **bold** start',
      'Some *slanted*, ***both***, ~~struck~~, `code` and **nested _marks_ here**.',
      'A [link **text**](https://a.test/x_(y) "Title") and ![](https://a.test/p.png).',
      'Intro\n- one\n- [x] **two**',
      '| a | b |\n|---|---|\n| `c` | **d** |',
      '```ts\nlet a\n```',
      '> quoted\n\n---',
      '这是*强调*和**注意：**的。A note[^1], 1 &le; 2.',
      '[^1]: Its words',
    ].join('\n\n');
    const show = markdown();
    for (let end = 1; end <= text.length; end++) {
      const host = show(text.slice(0, end), true);
      expect([text.slice(0, end), host.textContent]).toEqual([
        expect.anything(),
        expect.not.stringMatching(/[*_~`[\]()|#>^&-]/),
      ]);
      expect(texts(host, 'h2')).not.toContain('Intro');
      for (const link of host.querySelectorAll('a')) expect(link.href).toMatch(/x_\(y\)$|p\.png$/);
    }
  });

  it.each(['It costs $5 or $6', 'Use snake_case or 2*3', 'Read items[0', 'From 20~25 to 30~35', 'a * b'])(
    'leaves %j alone',
    (text) => expect(markdown()(text, true).textContent).toBe(text),
  );

  it('keeps the nodes of finished blocks, and a selection in the growing one', () => {
    const show = markdown();
    const start = `# Title\n\n${list(3)}\n\n${table(12)}\n\n${code(40)}\n\nGrowing`;
    const host = show(start, true);
    const before = [...host.querySelectorAll('*')];
    const range = document.createRange();
    range.setStart(host.lastChild.firstChild, 1);
    range.setEnd(host.lastChild.firstChild, 4);
    show(`${start} on`, true);
    show(`${start} on.\n\nMore`);
    expect(before.filter((node) => !host.contains(node))).toEqual([]);
    expect(String(range)).toBe('row');
  });

  it.each([
    ['code block', code(1000)],
    ['table', table(300)],
    ['list', list(300)],
    ['list under one item', inside('- Top\n  - Next\n\n    ', '    ', list(300))],
    ['code block in an item', inside('1. Save:\n   ', '   ', code(1000))],
    ['table in a quote', inside('> ', '> ', table(300))],
    ['quote', lines(300, (at) => `> Paragraph ${at}.\n>`)],
    ['answer', lines(300, (at) => `Paragraph ${at}.\n`)],
  ])('parses no more for the end of a long %s than for its start', (_, text) => {
    const parsed = jest.spyOn(markdownIt.ParserBlock.prototype, 'parse');
    const show = markdown();
    const tenth = Math.floor(text.length / 10);
    function cost(from: number) {
      show(text.slice(0, from), true);
      parsed.mockClear();
      for (let end = from; end < from + tenth; end += 12) show(text.slice(0, end), true);
      return parsed.mock.calls.reduce((sum, [source]) => sum + source.length, 0);
    }
    const [first, last] = [cost(0), cost(9 * tenth)];
    parsed.mockRestore();
    expect(first).toBeGreaterThan(0);
    expect(last).toBeLessThan(first * 2);
  });

  it('keeps a quote while its last line is held back', () => {
    const show = markdown();
    expect(texts(show('> One\n>\n> | a | b |\n', true), 'blockquote')).toEqual(['One']);
  });

  it('starts over when the text is replaced', () => {
    const show = markdown();
    show('One\n\nTwo\n\nThree\n', true);
    expect(texts(show('Other\n\nTwo\n\nThree\nFour', true), 'p')).toEqual(['Other', 'Two', 'ThreeFour']);
  });
});

describe('bad input', () => {
  it('keeps HTML as text', () => {
    const host = markdown()('<script>alert(1)</script>\n\nA <img src=x onerror=alert(1)> &lt;b&gt; &#x41;&amp;lt;');
    expect(texts(host, '*')).toEqual(['<script>alert(1)</script>', 'A <img src=x onerror=alert(1)> <b> A&lt;']);
  });

  const otherSchemes = ['javascript:alert(1)', 'JaVa&#x73;cript:alert(1)', 'data:text/html,x', 'file:///x'];
  const otherHosts = ['//a.test', '/\\a.test', '/&#9;/a.test', '/.//a.test', '/x/..//a.test'];
  it.each([...otherSchemes, ...otherHosts, 'orders/1002'])('makes no link to %s', (address) => {
    const host = markdown()(`[a](${address}) ![b](${address}) [c][1]\n\n[1]: ${address}`);
    expect(host.querySelector('a, img')).toBeNull();
    expect(host.textContent).toBe('a Image: b c');
  });

  it('loads images only from allowed origins', () => {
    setUp({ imageOrigins: ['https://cdn.test/'] });
    const others = ['https://cdn.test.evil.test/', 'https://cdn.test@evil.test/', 'http://cdn.test/'];
    const host = markdown()(['https://cdn.test/a.png', ...others].map((url) => `![x](${url})`).join(' '));
    expect([...host.querySelectorAll('img')].map(({ src }) => src)).toEqual(['https://cdn.test/a.png']);
    expect([...host.querySelectorAll('a')].map(({ href }) => href)).toEqual(others);
  });

  it.each([
    ['quotes', `${'> '.repeat(20_000)}deep`],
    ['quotes that a bare line continues', `${'>'.repeat(6000)} a\ndeep`],
    ['bullets that a bare line continues', `${'- '.repeat(3000)}a\ndeep`],
    ['lists', `${'- '.repeat(20_000)}deep`],
    ['emphasis', `${'*a '.repeat(5000)}deep${' a*'.repeat(5000)}`],
    ['cells', `${'|a'.repeat(5000)}|\n${'|-'.repeat(5000)}|\n${'x\n'.repeat(5000)}deep`],
    ['items', `${'- x\n'.repeat(21_000)}deep`],
    ['a huge text', `${'x'.repeat(300_000)} **deep**`],
  ])('shows %s past the limit as plain text', (_, text) => {
    for (const streaming of [true, false]) {
      const host = markdown()(text, streaming);
      expect(host.textContent).toContain('deep');
      expect(host.querySelectorAll('*').length).toBeLessThan(100);
    }
  });

  it('keeps every word of an item with 300 levels', () => {
    const host = markdown()(lines(300, (at) => `${'  '.repeat(at)}- x`));
    expect(host.textContent.match(/x/g)).toHaveLength(300);
  });

  it('still renders hundreds of quotes in a long text', () => {
    const host = markdown()(lines(600, (at) => `> Quote ${at}\n\n${'Some words. '.repeat(20)}\n`));
    expect(host.querySelectorAll('blockquote')).toHaveLength(600);
  });

  it('still renders a long list, and long code in or after an item', () => {
    const inItem = code(1000).replace(/^/gm, '  ');
    const host = markdown()(`${list(3000)}\n\n- a\n${inItem}\n- b\n${code(5000).replaceAll('\n\n', '\n')}`);
    expect(host.querySelectorAll('li')).toHaveLength(3002);
    expect(host.querySelectorAll('pre')).toHaveLength(2);
  });
});

describe('hooks', () => {
  it('load at first need, and then reach the finished blocks', async () => {
    const highlight = jest.fn(async () => (text: string, language: string) => {
      if (language !== 'ts') throw new Error('Unknown language');
      return [{ properties: { className: ['lit'], onclick: 'x' }, children: [{ value: text }] }];
    });
    const math = jest.fn(async () => (tex: string, target: HTMLElement, display: boolean) => {
      if (tex === 'bad') throw new Error('Bad TeX');
      target.append(`<${tex} ${display}>`);
    });
    setUp({ highlight, math });
    const show = markdown();
    show('It costs $5, or $6.\n\n', true);
    expect([highlight, math].map(({ mock }) => mock.calls.length)).toEqual([0, 0]);

    const text = '```ts\na\n```\n```zz\nb\n```\n$x_1$ \\(y\\) $bad$\n\n$$\nz\n\n- 1\n$$\n\nEnd\n\nMore';
    show(text, true);
    await new Promise((resolve) => setTimeout(resolve));
    const host = show(text, true);
    expect(host.querySelector('.lit').outerHTML).toBe('<span class="lit">a</span>');
    expect(texts(host, 'code')).toEqual(['a', 'b']);
    expect(texts(host, '.sr-math')).toEqual(['<x_1 false>', '<y false>', 'bad', '<z\n\n- 1 true>']);
    expect([highlight, math].map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
  });
});
