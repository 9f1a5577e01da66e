import { expect, type Page } from '@playwright/test';

export const STORY_DAYS = Array.from({ length: 20 }, (_, day) => `Day ${day + 1}.`);

/** The chat page, as a user finds their way in it. */
export class Chat {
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

  group(name: string) {
    return this.page.getByRole('group', { name, exact: true });
  }

  async open(origin = '') {
    await this.page.goto(`${origin}/chat`);
  }

  async send(text: string) {
    await this.box.fill(text);
    await this.box.press('Enter');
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
    const [, stored] = (await this.fromServer('state')).values.messages;
    await expect(this.answers.locator('p')).toHaveText(stored.content.replaceAll('**', '').split('\n\n'));
    await expect(this.answers.locator('strong')).toHaveText(STORY_DAYS);
    expect(await this.runStatuses()).toEqual(['success']);
  }

  async runStatuses(): Promise<string[]> {
    return (await this.fromServer('runs')).map((run: { status: string }) => run.status);
  }

  private async fromServer(what: 'state' | 'runs') {
    return (await this.page.request.get(`/api/threads/${this.threadId}/${what}`)).json();
  }
}
