import { ComponentHarness, parallel, type TestElement } from '@angular/cdk/testing';

export function textsOf(elements: TestElement[]): Promise<string[]> {
  return parallel(() => elements.map((element) => element.text()));
}

/** Replaces what a text box holds. */
export async function fill(box: TestElement, text: string): Promise<void> {
  await box.setInputValue(text);
  await box.dispatchEvent('input');
}

/** The element whose text is `text`. The error lists what there is. */
export async function withText(elements: TestElement[], text: string, what: string): Promise<TestElement> {
  const texts = await textsOf(elements);
  const found = elements[texts.indexOf(text)];
  if (!found) throw new Error(`There is no ${what} ${JSON.stringify(text)}, only ${JSON.stringify(texts)}.`);
  return found;
}

export class FieldHarness extends ComponentHarness {
  static hostSelector = 'sr-field';

  async getName(): Promise<string | null> {
    return (await this.host()).getAttribute('data-name');
  }

  /** Types the text, or picks the choice that shows it. */
  async setValue(text: string): Promise<void> {
    const box = await this.locatorForOptional('textarea')();
    if (box) return fill(box, text);
    const labels = await this.locatorForAll('label')();
    const at = labels.indexOf(await withText(labels, text, 'choice'));
    await (await this.locatorForAll('input')())[at]!.click();
  }
}
