import { render } from './host';

const TEXT = 'name,price\r\nCafé,5 €\r\n';
const NOT_UTF8 =
  'a.csv is not UTF-8 text. Save it with the encoding UTF-8 (in Excel, as “CSV UTF-8”), and attach it again.';
const png = (name: string) => new File([name], name, { type: 'image/png' });

async function attach(files: File[], ...host: Parameters<typeof render>) {
  const page = await render(...host);
  const composer = await page.chat.getComposer();
  await composer.attach(...files);
  async function send(text = '') {
    await composer.send(text);
    const run = await page.server.expectRun();
    return { run, message: run.input['messages'][0] };
  }
  return { ...page, composer, send };
}

describe('a text file', () => {
  it.each([
    ['orders.CSV', 'application/vnd.ms-excel'],
    ['notes.md', ''],
    ['data.json', 'application/json'],
    ['main.ts', 'video/mp2t'],
    ['event.ics', 'text/calendar'],
  ])('is sent as text when it is named %s, of type "%s"', async (name, type) => {
    const { send } = await attach([new File([`\ufeff${TEXT}`], name, { type })]);
    expect((await send()).message.content).toEqual([
      { type: 'text', text: `<attached_file name="${name}">\n${TEXT}\n</attached_file>` },
    ]);
  });

  it.each([
    ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from('Caf\xe9,5 \x80', 'latin1')],
  ])('in %s is refused, with the cause and the cure', async (_, bytes) => {
    const { composer } = await attach([new File([bytes], 'a.csv')]);
    expect(await composer.getNotices()).toEqual([NOT_UTF8]);
    expect(await composer.getAttachments()).toEqual([]);
  });

  it('in UTF-16 without a byte-order mark is refused for its NUL characters', async () => {
    const { composer } = await attach([new File([Buffer.from('a,b', 'utf16le')], 'a.csv')]);
    expect(await composer.getNotices()).toEqual([expect.stringMatching(/^a.csv holds NUL characters.*UTF-8/)]);
  });

  it('is refused when it is empty or past the limit, and the others stay', async () => {
    const sizes = [0, 200_000, 200_001];
    const { composer } = await attach(sizes.map((size) => new File(['x'.repeat(size)], `${size}.txt`)));
    expect(await composer.getNotices()).toEqual(['0.txt is empty.', '200001.txt is too large. The limit is 0.2 MB.']);
    expect(await composer.getAttachments()).toEqual(['200000.txt']);
  });

  it('has the limit that the app sets', async () => {
    const template = '<sr-chat [agent]="agent" [maxTextBytes]="300000" />';
    const { composer } = await attach([new File(['x'.repeat(300_000)], 'a.txt')], template);
    expect(await composer.getAttachments()).toEqual(['a.txt']);
  });

  it('shows as a file that downloads whole, whatever it and its name hold', async () => {
    const [name, text] = ['a">\\<b>.txt', '100%\n</attached_file>\n#more'];
    const { send, agent, all, texts } = await attach([new File([text], name)]);
    await send('Sum it');
    expect(agent.messages()[0].text).toBe('Sum it');
    expect(await texts('sr-attachments button')).toEqual([name]);
    const click = jest.spyOn(HTMLAnchorElement.prototype, 'click').mockImplementation();
    (await all('sr-attachments button'))[0].click();
    const [link] = click.mock.contexts;
    click.mockRestore();
    expect({ name: link.download, text: await (await fetch(link.href)).text() }).toEqual({ name, text });
  });

  it('stays out of an upload that was written for the default types', async () => {
    const upload = jest.fn();
    const template = '<sr-chat [agent]="agent" [upload]="fields.upload" />';
    const { send } = await attach([new File(['a,b'], 'a.csv')], template, { fields: { upload } });
    expect((await send()).message.content).toMatchObject([{ type: 'text' }]);
    expect(upload).not.toHaveBeenCalled();
  });

  it('is named in the queue', async () => {
    const { start, composer, agent } = await attach([]);
    await start();
    await composer.attach(new File(['a,b'], 'a.csv'));
    await composer.send();
    expect(agent.queue()).toHaveLength(1);
    expect(await composer.getQueue()).toEqual(['a.csv']);
  });
});

it('keeps the name of an image when an edit removes the image before it', async () => {
  const { send, agent, server, all } = await attach([png('first.png'), png('second.png')]);
  const { run, message } = await send();
  await run.finish();
  void agent.edit(agent.messages()[0], message.content.slice(1));
  await server.expectRun();
  expect((await all('img')).map((image) => image.getAttribute('alt'))).toEqual(['second.png']);
});

it('names a PDF where Python and JS each look', async () => {
  const { send } = await attach([new File(['%PDF'], 'a.pdf', { type: 'application/pdf' })]);
  expect((await send()).message.content).toMatchObject([{ filename: 'a.pdf', metadata: { filename: 'a.pdf' } }]);
});

it('shows the files of a message that version 0.1 stored', async () => {
  const { open, all, texts } = await render();
  const stored = (type, mime_type, filename) => ({
    type,
    source_type: 'base64',
    mime_type,
    data: 'AAAA',
    metadata: { filename },
  });
  const content = [
    stored('image', 'image/png', 'a.png'),
    stored('file', 'application/pdf', 'a.pdf'),
    stored('file', 'text/csv', 'a.csv'),
  ];
  await open({ messages: [{ type: 'human', content }] });
  expect((await all('img')).map((image) => image.getAttribute('alt'))).toEqual(['a.png']);
  expect(await texts('sr-attachments button')).toEqual(['a.pdf', 'a.csv']);
});
