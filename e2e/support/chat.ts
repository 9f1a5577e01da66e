import { expect, type Page } from '@playwright/test';

export const STORY_DAYS = Array.from({ length: 20 }, (_, day) => `Day ${day + 1}.`);

/** The chat page, as a user finds their way in it. */
export class Chat {
  private readonly owner = crypto.randomUUID();

  constructor(readonly page: Page) {}

  get box() {
    return this.page.getByRole('textbox', { name: 'Message', exact: true });
  }

  get questions() {
    return this.page.getByRole('article', { name: 'You' });
  }

  get answers() {
    return this.page.getByRole('article', { name: 'Agent', exact: true });
  }

  get threadId() {
    return new URL(this.page.url()).searchParams.get('thread');
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  group(name: string | RegExp) {
    return this.page.getByRole('group', { name, exact: true });
  }

  async open(origin = '') {
    await this.page.goto(`${origin}/chat`);
  }

  /** Opens e2e/page, whose thread list holds this test's threads alone. */
  async openKit(query: Record<string, string> = {}) {
    await this.page.goto(`${process.env['KIT_URL']}?${new URLSearchParams({ owner: this.owner, ...query })}`);
    await expect(this.box).toBeVisible();
  }

  /** Stores a thread of the graph `echo` on the server of e2e/page. */
  async seed(title: string, messages: object[] = []): Promise<string> {
    const api = `${process.env['KIT_URL']}api/threads`;
    const metadata = { graph_id: 'echo', owner: this.owner, title };
    const { thread_id: id } = await (await this.page.request.post(api, { data: { metadata } })).json();
    if (messages.length)
      await this.page.request.post(`${api}/${id}/state`, { data: { values: { messages }, as_node: 'agent' } });
    return id;
  }

  async send(text: string) {
    await this.box.fill(text);
    // On a touch screen, Enter starts a new line.
    if (await this.page.evaluate(() => matchMedia('(pointer: coarse)').matches)) await this.button('Send').tap();
    else await this.box.press('Enter');
  }

  /** Sends, and waits for the end of the run. */
  async ask(text: string, answer: string | RegExp = `You said: ${text}`) {
    await this.send(text);
    await expect(this.answers.last()).toContainText(answer);
    await this.settled();
  }

  async settled() {
    await expect(this.button('Stop')).toBeHidden({ timeout: 90_000 });
  }

  async startStory() {
    await this.send('Tell me a long story');
    await expect(this.answers).toContainText('Day 1.');
  }

  /** The story is there once, word for word as the server stored it, from one run. */
  async expectWholeStory() {
    await expect(this.answers).toContainText('Day 20.', { timeout: 90_000 });
    await this.settled();
    await expect(this.questions).toHaveCount(1);
    const [, stored] = await this.storedMessages();
    await expect(this.answers.locator('p')).toHaveText(stored!.content.replaceAll('**', '').split('\n\n'));
    await expect(this.answers.locator('strong')).toHaveText(STORY_DAYS);
    expect(await this.runStatuses()).toEqual(['success']);
  }

  async storedMessages(): Promise<{ type: string; content: string }[]> {
    return (await this.fromServer('state')).values.messages;
  }

  async runStatuses(): Promise<string[]> {
    return (await this.fromServer('runs')).map((run: { status: string }) => run.status);
  }

  private async fromServer(what: 'state' | 'runs') {
    return (await this.page.request.get(new URL(`/api/threads/${this.threadId}/${what}`, this.page.url()).href)).json();
  }
}
