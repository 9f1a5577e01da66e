import { ComponentHarness } from '@angular/cdk/testing';

/** Drives an `<sr-versions>` that has several versions. */
export class VersionPickerHarness extends ComponentHarness {
  static hostSelector = 'sr-versions > [role=group]';

  /** Such as `2/3`. */
  async getText(): Promise<string> {
    return (await this.host()).text();
  }

  async previous(): Promise<void> {
    await (await this.locatorFor('button:first-of-type')()).click();
  }

  async next(): Promise<void> {
    await (await this.locatorFor('button:last-of-type')()).click();
  }
}
