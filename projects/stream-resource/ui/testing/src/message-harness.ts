import { type BaseHarnessFilters, ComponentHarness, HarnessPredicate, parallel } from '@angular/cdk/testing';
import { textsOf, withText } from './elements';

export interface MessageHarnessFilters extends BaseHarnessFilters {
  type?: 'human' | 'ai';
  text?: string | RegExp;
}

const LINKS = '.sr-text a:not(.sr-mark)';

/** Reads an `<sr-message>`. */
export class MessageHarness extends ComponentHarness {
  static hostSelector = 'sr-message';

  static with(filters: MessageHarnessFilters = {}): HarnessPredicate<MessageHarness> {
    return new HarnessPredicate(MessageHarness, filters)
      .addOption('type', filters.type, async (message, type) => (await message.getType()) === type)
      .addOption('text', filters.text, (message, text) => HarnessPredicate.stringMatches(message.getText(), text));
  }

  async getType(): Promise<string> {
    return (await (await this.host()).getAttribute('data-type')) ?? '';
  }

  /** The message's `delivery`. */
  async getDelivery(): Promise<string> {
    return (await (await this.host()).getAttribute('data-delivery')) ?? '';
  }

  /** Its words as they are rendered, without reasoning and tool calls. */
  async getText(): Promise<string> {
    return (await (await this.locatorForOptional('.sr-text')())?.text({ exclude: 'button, .sr-mark' })) ?? '';
  }

  /** The links in its text. */
  async getLinks(): Promise<{ text: string; href: string | null }[]> {
    const links = await this.locatorForAll(LINKS)();
    return parallel(() =>
      links.map(async (link) => ({ text: await link.text(), href: await link.getAttribute('href') })),
    );
  }

  async clickLink(text: string): Promise<void> {
    await (await withText(await this.locatorForAll(LINKS)(), text, 'link')).click();
  }

  /** Presses the first mark of a citation or a footnote that shows this number or label. */
  async clickMark(label: string): Promise<void> {
    await (await withText(await this.locatorForAll('.sr-text .sr-mark')(), label, 'mark')).click();
  }

  /** The sources under it, in the order of their numbers. A name holds the page, where there is one. */
  async getSources(): Promise<{ name: string; href: string | null; quotes: string[] }[]> {
    const names = await this.locatorForAll('sr-sources .name')();
    return parallel(() =>
      names.map(async (name, at) => ({
        name: await name.text(),
        href: await name.getAttribute('href'),
        quotes: await textsOf(await this.locatorForAll(`sr-sources [data-index="${at}"] blockquote div`)()),
      })),
    );
  }

  /** Its code blocks. For one that `srCode` shows, `text` is that of your view. */
  async getCodeBlocks(): Promise<{ language: string; text: string }[]> {
    const blocks = await this.locatorForAll('.sr-text [data-language]')();
    return parallel(() =>
      blocks.map(async (block) => ({
        language: (await block.getAttribute('data-language')) ?? '',
        text: await block.text({ exclude: '.sr-code-bar' }),
      })),
    );
  }

  async getReasoning(): Promise<string> {
    return (await (await this.locatorForOptional('.reasoning')())?.text()) ?? '';
  }
}
