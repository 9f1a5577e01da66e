import { ContentContainerComponentHarness } from '@angular/cdk/testing';
import { ChatHarness } from './chat-harness';
import { ThreadListHarness } from './thread-list-harness';

/** Drives an `<sr-copilot>` as a user would. */
export class CopilotHarness extends ContentContainerComponentHarness {
  static hostSelector = 'sr-copilot';

  private readonly launcher = this.locatorFor('.launcher');

  async isOpen(): Promise<boolean> {
    return (await (await this.launcher()).getAttribute('aria-expanded')) === 'true';
  }

  async open(): Promise<void> {
    if (!(await this.isOpen())) await (await this.launcher()).click();
  }

  async close(): Promise<void> {
    if (await this.isOpen()) await this.press('close');
  }

  /** What the launcher says has happened while the panel was closed, such as "Assistant: New answer", or `null`. */
  async getNews(): Promise<string | null> {
    return (await (await this.locatorFor('.news')()).text()) || null;
  }

  /** Opens the panel at its chat. */
  async getChat(): Promise<ChatHarness> {
    await this.open();
    if (await this.hasHarness(ThreadListHarness)) await this.press('threads');
    return this.locatorFor(ChatHarness)();
  }

  /** Opens the panel at the user's threads. */
  async getThreads(): Promise<ThreadListHarness> {
    await this.open();
    if (!(await this.hasHarness(ThreadListHarness))) await this.press('threads');
    return this.locatorFor(ThreadListHarness)();
  }

  async newChat(): Promise<void> {
    await this.open();
    await this.press('new-chat');
  }

  private async press(action: string): Promise<void> {
    await (await this.locatorFor(`dialog > .header [data-action=${action}]`)()).click();
  }
}
