import { plainText, renderBlocks } from './render-markdown';

function render(source) {
  return new DOMParser().parseFromString(`<body>${renderBlocks(source).join('')}`, 'text/html').body;
}

describe('Markdown from a model, before Angular sanitizes it', () => {
  it.each([
    '<script>alert(1)</script>',
    'In a line: <code><img src=x onerror=alert(1)></code> and <kbd><b>after</b>',
    '<!-- a comment -->',
    '[a](javascript:alert(1))',
    '[a](JaVaScRiPt:alert(1))',
    '[<b>a</b>](data:text/html,x)',
    '[a](//example.com)',
    '![a](javascript:alert(1))',
    '<javascript:alert(1)>',
  ])('keeps %s as text', (source) => {
    const body = render(source);
    expect(body.textContent.trim()).toBe(source);
    expect([...body.querySelectorAll('*')].map(({ tagName }) => tagName)).toEqual(['P']);
  });

  it('makes no element but those of Markdown, wherever the stream is cut', () => {
    const source =
      '[a][r] ![<i>"](https://example.com/"onload="x) <img src=x>\n\n[r]: javascript:x\n\n```"><img>\n<b>\n```';
    for (let end = 0; end <= source.length; end++) {
      expect(render(source.slice(0, end)).querySelector('img, i, b, [onload], a:not([href^="https:"])')).toBeNull();
    }
  });

  it('offers an image as a link', () => {
    const link = render('![A cat](https://example.com/cat.png)').querySelector('a');
    expect([link.textContent, link.href, link.rel]).toEqual([
      'Image: A cat',
      'https://example.com/cat.png',
      'noreferrer',
    ]);
  });

  it('leaves finished blocks alone as the answer grows', () => {
    expect(renderBlocks('## Title\n\nOne **tw')).toEqual(['<h2>Title</h2>\n', '<p>One **tw</p>\n']);
    expect(renderBlocks('## Title\n\nOne **two**')).toEqual(['<h2>Title</h2>\n', '<p>One <strong>two</strong></p>\n']);
  });

  it('gives a screen reader the words alone', () => {
    expect(plainText('It costs **5** & [more](https://example.com)')).toBe('It costs 5 & more');
  });
});
