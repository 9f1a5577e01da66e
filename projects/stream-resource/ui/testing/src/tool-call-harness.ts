import { type BaseHarnessFilters, ContentContainerComponentHarness, HarnessPredicate } from '@angular/cdk/testing';
import { textsOf } from './elements';

export interface ToolCallHarnessFilters extends BaseHarnessFilters {
  name?: string | RegExp;
}

/** Reads an `<sr-tool-call>`. `getHarness()` reaches into a view of your own. */
export class ToolCallHarness extends ContentContainerComponentHarness {
  static hostSelector = 'sr-tool-call';

  static with(filters: ToolCallHarnessFilters = {}): HarnessPredicate<ToolCallHarness> {
    return new HarnessPredicate(ToolCallHarness, filters).addOption('name', filters.name, (call, name) =>
      HarnessPredicate.stringMatches(call.getName(), name),
    );
  }

  async getName(): Promise<string> {
    return (await (await this.host()).getAttribute('data-name')) ?? '';
  }

  /** The call's `status`, or `rejected`. */
  async getStatus(): Promise<string> {
    return (await (await this.host()).getAttribute('data-status')) ?? '';
  }

  /** The default card's arguments, each as text. */
  async getArgs(): Promise<Record<string, string>> {
    const list = `:scope > details > .body > sr-tool-args`;
    const texts = await textsOf(await this.locatorForAll(`${list} dt`, `${list} dd`)());
    return Object.fromEntries(texts.flatMap((text, at) => (at % 2 ? [[texts[at - 1], text]] : [])));
  }

  /** All that it shows, in the default card or in a view of your own. */
  async getText(): Promise<string> {
    return (await this.host()).text();
  }
}
