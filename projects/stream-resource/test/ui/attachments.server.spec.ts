// Files go from the composer through the real server and LangChain's real provider packages to a strict mock.
import { PROVIDERS, strictProvider } from '../content/strict-provider';
import { eventually } from '../support/eventually';
import { chatOnServer } from './on-server';

const PNG = '\x89PNG\r\n\x1a\n picture';
const file = (bytes: string, name: string, type: string) => new File([Buffer.from(bytes, 'latin1')], name, { type });

describe.each(PROVIDERS)('through %s', (provider) => {
  async function send(attached: File) {
    const { config, bodies } = await strictProvider(provider);
    const opened = await chatOnServer('provider', { config });
    await opened.composer.attach(attached);
    await opened.composer.send('Look');
    await eventually(() => opened.agent.messages().length && !opened.agent.isLoading());
    expect(opened.agent.error()?.message).toBeUndefined();
    const [{ content }] = bodies[0].messages ?? bodies[0].input;
    return { ...opened, config, parts: content.slice(1) };
  }

  it('a PNG arrives once, and has its name when the thread is opened again', async () => {
    const { parts, agent, config } = await send(file(PNG, 'plan.png', 'image/png'));
    expect(parts).toHaveLength(1);
    expect(JSON.stringify(parts)).toContain(btoa(PNG));
    const threadId = agent.threadId();
    agent.switchThread(null);
    const { element } = await chatOnServer('provider', { config, threadId });
    await eventually(() => expect(element.querySelector('img')?.alt).toBe('plan.png'));
  });

  it('a WebP image that is named as a JPEG arrives as WebP', async () => {
    const { parts } = await send(file('RIFF....WEBP', 'photo.jpg', 'image/jpeg'));
    expect(JSON.stringify(parts)).toContain('image/webp');
  });

  it('a PDF arrives', async () => {
    const { parts } = await send(file('%PDF-1.7', 'offer.pdf', 'application/pdf'));
    expect(JSON.stringify(parts)).toContain(btoa('%PDF-1.7'));
  });

  it('a CSV file from Windows arrives as text, with its name', async () => {
    const { parts } = await send(
      file('\xef\xbb\xbfid,name\r\n1,Zo\xc3\xab\r\n', 'ORDERS.CSV', 'application/vnd.ms-excel'),
    );
    expect(parts.map(({ text }) => text)).toEqual([
      '<attached_file name="ORDERS.CSV">\nid,name\r\n1,Zoë\r\n\n</attached_file>',
    ]);
  });

  it('the mock refuses an image of the wrong media type', async () => {
    const { agent } = await chatOnServer('provider', { config: (await strictProvider(provider)).config });
    const content = [{ type: 'image_url', image_url: { url: `data:image/jpeg;base64,${btoa(PNG)}` } }];
    const { error } = await agent.submit({ messages: [{ role: 'user', content }] });
    expect(error?.message).toContain('The data is not image/jpeg.');
  });
});
