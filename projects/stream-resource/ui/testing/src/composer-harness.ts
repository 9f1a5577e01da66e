import { ComponentHarness } from '@angular/cdk/testing';
import { fill, textsOf, withText } from './elements';

/** Drives an `<sr-composer>`. */
export class ComposerHarness extends ComponentHarness {
  static hostSelector = 'sr-composer';

  private readonly box = this.locatorFor('textarea');
  private readonly queued = this.locatorForAll('sr-queue .text');

  async getValue(): Promise<string> {
    return (await this.box()).getProperty<string>('value');
  }

  async setValue(text: string): Promise<void> {
    await fill(await this.box(), text);
  }

  /** Sends `text`, or else the draft. While an approval waits, this only raises the warning. */
  async send(text?: string): Promise<void> {
    if (text !== undefined) await this.setValue(text);
    await (await this.locatorFor('[data-action=send]')()).click();
  }

  /** Sends in spite of the warning. */
  async sendAnyway(): Promise<void> {
    await (await this.locatorFor('[data-action=send-anyway]')()).click();
  }

  async stop(): Promise<void> {
    await (await this.locatorFor('[data-action=stop]')()).click();
  }

  /** Pastes files, and waits until those that go inline have been read. It needs the TestBed environment, since a `File` cannot be sent to another process. */
  async attach(...files: File[]): Promise<void> {
    await (await this.box()).dispatchEvent('paste', { clipboardData: { files, types: ['Files'] } as never });
  }

  /** The names of the draft's files. */
  async getAttachments(): Promise<string[]> {
    return textsOf(await this.locatorForAll('sr-draft-files .name')());
  }

  /** The warning about an approval, and the messages about files. */
  async getNotices(): Promise<string[]> {
    return textsOf(await this.locatorForAll('.sr-notice p')());
  }

  async getQueue(): Promise<string[]> {
    return textsOf(await this.queued());
  }

  async cancelQueued(text: string): Promise<void> {
    const rows = await this.queued();
    const at = rows.indexOf(await withText(rows, text, 'queued message'));
    await (await this.locatorForAll('sr-queue button')())[at]!.click();
  }
}
