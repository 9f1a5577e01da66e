import { ComponentHarness, type TestElement } from '@angular/cdk/testing';
import { fill, textsOf, withText } from './elements';

/** Drives an `<sr-thread-list>`. Threads go by their titles. */
export class ThreadListHarness extends ComponentHarness {
  static hostSelector = 'sr-thread-list';

  private readonly titles = this.locatorForAll('.title');

  async getTitles(): Promise<string[]> {
    return textsOf(await this.titles());
  }

  /** The title of the open thread, or `null`. */
  async getCurrent(): Promise<string | null> {
    return (await (await this.locatorForOptional('[aria-current] .title')())?.text()) ?? null;
  }

  /** What has failed, at a row or in the list. */
  async getProblems(): Promise<string[]> {
    return textsOf(await this.locatorForAll('.sr-problem')());
  }

  async search(text: string): Promise<void> {
    await fill(await this.locatorFor('.search')(), text);
  }

  async newThread(): Promise<void> {
    await (await this.locatorFor('[data-action=new]')()).click();
  }

  async loadMore(): Promise<void> {
    await (await this.locatorFor('[data-action=more]')()).click();
  }

  async open(title: string): Promise<void> {
    await (await this.buttonOf(title, 'open')).click();
  }

  async rename(title: string, newTitle: string): Promise<void> {
    await (await this.buttonOf(title, 'rename')).click();
    await fill(await this.locatorFor('.task input')(), newTitle);
    await (await this.locatorFor('[data-action=confirm]')()).click();
  }

  /** Deletes, and confirms. */
  async delete(title: string): Promise<void> {
    await (await this.buttonOf(title, 'delete')).click();
    await (await this.locatorFor('[data-action=confirm]')()).click();
  }

  private async buttonOf(title: string, action: string): Promise<TestElement> {
    const titles = await this.titles();
    const at = titles.indexOf(await withText(titles, title, 'thread'));
    return (await this.locatorForAll(`[data-action=${action}]`)())[at]!;
  }
}
