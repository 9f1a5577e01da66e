import { render } from './host';

const url = 'https://tides.test/moon';
const bytes = (text: string) => Buffer.byteLength(text);

async function answered(fields: object) {
  const page = await render();
  await page.open({ values: { messages: [{ type: 'ai', id: 'a', ...fields }] } });
  const [message] = await page.chat.getMessages();
  const copy = (await page.all('.sr-text'))[0].cloneNode(true) as Element;
  for (const mark of copy.querySelectorAll('.sr-mark')) mark.replaceWith(`[${mark.textContent}]`);
  return { ...page, message, marked: copy.textContent };
}

const cited = (text: string, ...annotations: object[]) => ({ content: [{ type: 'text', text, annotations }] });

describe('the mark of a citation', () => {
  const first = '🌙 Le marée suit la lune.';
  const text = `${first} Twice a day.`;
  const end = [...first].length;
  const segment = { text: first, endIndex: bytes(first) };
  const gemini = {
    groundingChunks: [{ web: { uri: url, title: 'Tides' } }],
    groundingSupports: [{ segment, groundingChunkIndices: [0] }],
  };
  const geminiInPython = {
    grounding_chunks: [{ maps: null, retrieved_context: null, web: { uri: url, title: 'Tides' } }],
    grounding_supports: [{ segment: { text: first, end_index: 3 }, grounding_chunk_indices: [0] }],
  };
  const anthropic = (note: object) => ({
    content: [
      { type: 'text', text: `${first} `, ...note },
      { type: 'text', text: 'Twice a day.' },
    ],
  });

  it.each([
    ['OpenAI', cited(text, { type: 'url_citation', url, title: 'Tides', start_index: 0, end_index: end })],
    ['LangChain', cited(text, { type: 'citation', url, title: 'Tides', startIndex: 0, endIndex: end })],
    [
      'chat completions',
      {
        content: text,
        additional_kwargs: { annotations: [{ url_citation: { url, title: 'Tides', end_index: end } }] },
      },
    ],
    ['Anthropic', anthropic({ citations: [{ type: 'web_search_result_location', url, title: 'Tides' }] })],
    [
      'Anthropic through LangChain',
      anthropic({ annotations: [{ source: 'search', url, title: 'Tides', endIndex: 1 }] }),
    ],
    ['Gemini', { content: text, response_metadata: { groundingMetadata: gemini } }],
    ['Gemini in Python', { content: text, response_metadata: { grounding_metadata: geminiInPython } }],
    ['a model that thinks first', cited(`<think>Hm</think>${text}`, { url, title: 'Tides', endIndex: end + 17 })],
  ])('follows its passage and links to its source, from %s', async (_, fields) => {
    const { marked, message, all } = await answered(fields);
    expect(marked).toBe(`${first}[1] Twice a day.`);
    expect((await all('.sr-mark'))[0].getAttribute('href')).toBe(url);
    expect(await message.getSources()).toEqual([{ name: 'Tides', href: url, quotes: [] }]);
    expect(await message.getText()).toBe(text);
  });

  it.each([
    ['**Bold.¦** on', 'Bold.[1] on'],
    ['**Bo¦ld** on', 'Bold[1] on'],
    ['Run `ng ¦serve` now', 'Run ng serve[1] now'],
    ['One\n\n---\n\n2. ¦Two', 'One[1]Two'],
    ['| a |\n|---|\n| b |¦', 'ab[1]'],
    ['At https://¦a.test/x on', 'At https://a.test/x[1] on'],
    ['See [the ¦long page](https://a.test) on', 'See the long page[1] on'],
    ['See [it](https://a.¦test/b.c) on', 'See it[1] on'],
    ['```\na\n```¦\n\nOn', 'Copy codeaOn'],
  ])('leaves the Markdown of %j as it is', async (source, shown) => {
    const { marked } = await answered(cited(source.replace('¦', ''), { url, endIndex: source.indexOf('¦') }));
    expect(marked).toBe(shown);
  });
});

describe('a source without an address', () => {
  const onPage = (page: number, quote: string) => ({
    type: 'text',
    text: 'So it is. ',
    citations: [{ type: 'page_location', document_title: 'Handbook', start_page_number: page, cited_text: quote }],
  });
  const content = [onPage(3, 'First <b>'), onPage(7, 'Second'), onPage(3, 'Third')];

  it('has its page and its quotes, and is no link', async () => {
    const { marked, message, all } = await answered({ content });
    expect(marked).toBe('So it is.[1] So it is.[2] So it is.[1]');
    expect(await message.getSources()).toEqual([
      { name: 'Handbook, page 3', href: null, quotes: ['First <b>', 'Third'] },
      { name: 'Handbook, page 7', href: null, quotes: ['Second'] },
    ]);
    expect(await all('sr-message a, .source .sr-button')).toEqual([]);
  });

  it('opens at its quote from its mark', async () => {
    const { message } = await answered({ content });
    await message.clickMark('2');
    expect(document.activeElement.querySelector('blockquote').textContent).toBe('Second');
    expect(document.activeElement.closest('details').open).toBe(true);
  });

  it('may lack a title, or have an address that is refused', async () => {
    const notes = [{ document_index: 1, document_title: null }, { title: 'Trap', url: 'javascript:alert(1)' }, null];
    const { message, all } = await answered(cited('Yes.', ...notes));
    expect((await message.getSources()).map(({ name }) => name)).toEqual(['Document 2', 'Trap']);
    expect(await all('sr-message a')).toEqual([]);
  });
});

it("gives marks to a message body of the app's own", async () => {
  const { open, all } = await render(`<sr-chat [agent]="agent">
    <ng-template srMessage let-message let-citations="citations" let-show="showSource">
      <sr-markdown [text]="message.text" [citations]="citations" (cited)="show($event)" />
    </ng-template>
  </sr-chat>`);
  const message = { type: 'ai', id: 'a', ...cited('Twice.', { title: 'Tides', citedText: 'Two a day', endIndex: 6 }) };
  await open({ values: { messages: [message] } });
  (await all('sr-guarded-view .sr-mark'))[0].click();
  expect(document.activeElement.textContent).toContain('Two a day');
});
