import { type BaseHarnessFilters, ComponentHarness, HarnessPredicate } from '@angular/cdk/testing';

export interface MessageHarnessFilters extends BaseHarnessFilters {
  type?: 'human' | 'ai';
  text?: string | RegExp;
}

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
    return (await (await this.locatorForOptional('.sr-text')())?.text({ exclude: 'button' })) ?? '';
  }

  async getReasoning(): Promise<string> {
    return (await (await this.locatorForOptional('.reasoning')())?.text()) ?? '';
  }
}
