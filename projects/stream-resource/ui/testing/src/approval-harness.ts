import { ComponentHarness, parallel } from '@angular/cdk/testing';
import { FieldHarness, textsOf } from './elements';

/** Drives an `<sr-approval>`. Each decision is about the action that it shows, and moves on to the next. */
export class ApprovalHarness extends ComponentHarness {
  static hostSelector = 'sr-approval';

  async getText(): Promise<string> {
    return (await this.host()).text();
  }

  /** What the form has against its values. */
  async getProblems(): Promise<string[]> {
    return textsOf(await this.locatorForAll('.sr-problem')());
  }

  approve(): Promise<void> {
    return this.press('approve');
  }

  /** Approves with these arguments changed, each as the user would type or pick it. */
  edit(changes: Record<string, string>): Promise<void> {
    return this.sendForm('edit', changes);
  }

  reject(reason = ''): Promise<void> {
    return this.sendForm('reject', { message: reason });
  }

  respond(message: string): Promise<void> {
    return this.sendForm('respond', { message });
  }

  private async sendForm(action: string, values: Record<string, string>): Promise<void> {
    // A form that found a problem is still open.
    await (await this.locatorForOptional('[data-action=back]')())?.click();
    await this.press(action);
    const fields = await this.locatorForAll(FieldHarness)();
    const names = await parallel(() => fields.map((field) => field.getName()));
    for (const [name, text] of Object.entries(values)) {
      const field = fields[names.indexOf(name)];
      if (!field) throw new Error(`The form has no field "${name}", only ${JSON.stringify(names)}.`);
      await field.setValue(text);
    }
    await this.press('confirm');
  }

  private async press(action: string): Promise<void> {
    await (await this.locatorFor(`[data-action=${action}]`)()).click();
  }
}
