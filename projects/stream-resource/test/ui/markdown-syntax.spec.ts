import { hrefs, lines, markdown, streamed, texts, withMath } from './markdown-host';

const cells = (host: Element) => [...host.querySelectorAll('tr')].map((row) => texts(row, 'th, td'));

describe('emphasis', () => {
  it.each([
    ['**注意：**这个接口已经停用。', '注意：'],
    ['これは**「必須」**の設定です。', '「必須」'],
    ['**기본값(default)**은 10입니다.', '기본값(default)'],
  ])('closes in %s', (text, bold) => {
    const host = streamed(text, (frame) => expect(frame.textContent).not.toContain('*'));
    expect(texts(host, 'strong')).toEqual([bold]);
  });

  it('stays in 50 paragraphs with much bold', () => {
    const host = markdown()(lines(50, () => `${'**a** and '.repeat(60)}\n`));
    expect(host.querySelectorAll('strong')).toHaveLength(3000);
  });
});

describe('a bare address', () => {
  it.each([
    ['见 https://example.com，然后重启。', 'https://example.com/'],
    ['见https://example.com然后重启', 'https://example.com/'],
    ['请看 https://example.com/guide。然后', 'https://example.com/guide'],
    ['https://example.com에서 보세요', 'https://example.com/'],
    ['https://example.com/docs에서 보세요', 'https://example.com/docs'],
    ['见https://example.com/v2然后重启', 'https://example.com/v2'],
    ['http://localhost:4200을 여세요', 'http://localhost:4200/'],
    ['联系ada@example.com获取', 'mailto:ada@example.com'],
    ['见 https://zh.example.org/北京', 'https://zh.example.org/%E5%8C%97%E4%BA%AC'],
    ['https://bücher.example', 'https://xn--bcher-kva.example/'],
    ['(see https://a.test/x_(y)).', 'https://a.test/x_(y)'],
    ['**https://a.test/__init__.py**然后', 'https://a.test/__init__.py'],
    ['"https://a.test?q=1", not README.md', 'https://a.test/?q=1'],
    ['At www.example.com.', 'http://www.example.com/'],
  ])('ends where it should in %s', (text, href) => {
    const host = markdown()(text);
    expect(hrefs(host)).toEqual([href]);
    expect(host.textContent).toBe(text.replaceAll('**', ''));
  });

  it('is a link in a browser without URL.canParse', () => {
    const { canParse } = URL;
    URL.canParse = undefined;
    try {
      expect(hrefs(markdown()('https://a.test'))).toEqual(['https://a.test/']);
    } finally {
      URL.canParse = canParse;
    }
  });
});

describe('a formula', () => {
  const tex = 'L = a^2\n+ b^2\n=\n- c \\\\[2pt]';
  const underText = [
    `The loss is:\n\\[\n${tex}\n\\]\nDone.`,
    `The loss is:\n$$\n${tex}\n$$\nDone.`,
    `The loss is:\n$$${tex} $$ Done.`,
    `The loss is: \\[\n${tex}\n\\]\nDone.`,
    `1. The loss is:\n   $$\n${tex.replace(/^/gm, '   ')}\n   $$\n   Done.`,
  ];

  it.each(underText)('keeps its signs in %j', (text) => {
    withMath();
    const host = streamed(text, (frame) => expect(frame.querySelector('ul, h2')).toBeNull());
    expect(texts(host, '.sr-display')).toEqual([tex]);
    expect(host.textContent).toMatch(/^The loss is:.*Done\.$/s);
  });

  it.each(underText)('keeps them without a renderer in %j', (text) => {
    expect(markdown()(text).textContent).toContain(tex);
  });

  it.each(['$$2*3*4 = 24$$', '$$\\mathbf{x}_i + y_{j}$$', '\\[ a*b*c \\\\ \\{x\\} \\]', 'So $a*b*c$ or \\(a*b*c\\).'])(
    'on one line shows as written without a renderer: %s',
    (text) => expect(streamed(text).textContent).toBe(text),
  );

  it('is not a pair of escaped brackets, without a renderer', () => {
    expect(markdown()('He \\[sic\\] left').textContent).toBe('He [sic] left');
  });

  it.each([`The loss is: $$\n${tex}\n$$`, `It is $$${tex}$$.`, `It is \\[ ${tex} \\].`])(
    'may open after words in %j',
    (text) => {
      withMath();
      expect(texts(streamed(text), '.sr-display')).toEqual([tex]);
    },
  );

  it.each(['$HOME/$USER', '$dir/$name', '${A}_${B}', '$PATH:$HOME', 'US$20 and 30$', '$20 and 30$', '$5-$6'])(
    'is not %s',
    (text) => {
      withMath();
      expect(markdown()(text).textContent).toBe(text);
    },
  );

  it('is not a list of price ranges', () => {
    withMath();
    expect(texts(markdown()('- Luigi: $$\n- Noma: $$\n- Kiosk: $'), 'li')).toEqual([
      'Luigi: $$',
      'Noma: $$',
      'Kiosk: $',
    ]);
  });

  it('may touch a word', () => {
    withMath();
    const host = markdown()('The $n$th, H$_2$O, 5 $\\mu$M, 设$x$为, $2 x$ and $a*b*c$');
    expect(texts(host, '.sr-math')).toEqual(['n', '_2', '\\mu', 'x', '2 x', 'a*b*c']);
  });

  it('does not take the rest of the answer if it is never closed', () => {
    withMath();
    expect(texts(streamed('$$\n\n- one'), 'li')).toEqual(['one']);
  });
});

describe('a footnote', () => {
  const text = 'Moon[^1] and sun[^sun].\n\n[^1]: Wikipedia\n[^sun]: 第三章。\n\n    More.\n\n[^3]: Unused.\n\nThe end.';

  it('shows, whether or not a mark leads to it', () => {
    const host = streamed(text);
    expect(texts(host, '.sr-mark')).toEqual(['1', 'sun']);
    expect(texts(host, '.sr-footnote p')).toEqual(['Wikipedia', '第三章。', 'More.', 'Unused.']);
    expect(host.lastChild.textContent).toBe('The end.');
  });

  it('gets the focus from its mark', () => {
    const host = markdown()(text);
    host.querySelector<HTMLElement>('[aria-label="Footnote sun"]').click();
    expect(document.activeElement.textContent).toBe('sun第三章。More.');
  });

  it('is not a pattern', () => {
    expect(markdown()('Match ^[a-z] or [^abc].').textContent).toBe('Match ^[a-z] or [^abc].');
  });
});

describe('a line of the form [label]: …', () => {
  it.each([
    '[注意]: 这个接口已经停用。',
    '[Note]: Deprecated.',
    '见文献[1]。\n\n[1]: 张三，《潮汐》，2020年。',
    'Sources:\n\n[1]: https://a.test/x "Tides"',
  ])('keeps its words in %j', (text) => expect(markdown()(text).textContent).toBe(text.replaceAll('\n', '')));

  it('is hidden where a link uses it', () => {
    const host = markdown()('See [The  Docs]: they help.\n\n[the docs]: https://a.test/北京');
    expect(host.textContent).toBe('See The  Docs: they help.');
    expect(hrefs(host)).toEqual(['https://a.test/%E5%8C%97%E4%BA%AC']);
  });
});

describe('a table', () => {
  it('keeps a bar in code or a formula in its cell', () => {
    withMath();
    const text = '| $P(A|B)$ | Type |\n|---|---|\n| `a || b` | $|x|$ |\n| `a \\| b` | \\(a|b\\) |';
    const host = streamed(text, (frame) => expect(frame.textContent).not.toContain('`'));
    expect(cells(host)).toEqual([
      ['P(A|B)', 'Type'],
      ['a || b', '|x|'],
      ['a | b', 'a|b'],
    ]);
  });

  it('keeps the words of a row with too many cells, and pads one with too few', () => {
    expect(cells(markdown()('a | b\n-|-\n1 | 2 | 3\n4'))).toEqual([
      ['a', 'b'],
      ['1', '2 | 3'],
      ['4', ''],
    ]);
  });

  it('keeps apart two cells that each hold a backtick or a price', () => {
    withMath();
    expect(cells(markdown()('| ` | ` |\n|-|-|\n|$a|b$|'))).toEqual([
      ['`', '`'],
      ['$a', 'b$'],
    ]);
  });
});

describe('code', () => {
  it('keeps a tab inside a list', () => {
    expect(texts(streamed('1. Save:\n\n   ```make\n   all:\n   \techo hi\n   ```'), 'code')).toEqual([
      'all:\n\techo hi',
    ]);
  });

  it('stays code at 90 kB, with a comment', () => {
    const java = `/**\n * The service.\n */\n${lines(1500, (at) => `    private final String field${at} = compute("value", ${at});`)}`;
    for (const streaming of [true, false]) {
      expect(texts(markdown()(`# The class\n\n\`\`\`java\n${java}\n\`\`\`\n`, streaming), 'h2, pre')).toEqual([
        'The class',
        java,
      ]);
    }
  });
});

it('decodes every named entity, and reads Markdown after a line of HTML', () => {
  const host = markdown()('<div>\n**1 &le; 2** &hearts;');
  expect(texts(host, 'p, strong')).toEqual(['<div>1 ≤ 2 ♥', '1 ≤ 2']);
});

describe('the direction of a block', () => {
  it.each([
    ['Angular هو إطار عمل لبناء التطبيقات', 'rtl'],
    ['- **React** היא ספרייה פופולרית', 'rtl'],
    ['`ng generate component user list` ينشئ مكونا', 'auto'],
    ['مرحبا from the whole team', 'auto'],
    ['The Arabic word for peace is سلام', 'auto'],
    ['Google Cloud Platform هي منصة', null],
  ])('is for %s: %s', (text, dir) => expect(markdown()(text).firstElementChild.getAttribute('dir')).toBe(dir));
});
