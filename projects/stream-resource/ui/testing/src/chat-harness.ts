import { ContentContainerComponentHarness, parallel } from '@angular/cdk/testing';
import { ApprovalHarness } from './approval-harness';
import { ComposerHarness } from './composer-harness';
import { FieldHarness, fill, textsOf, withText } from './elements';
import { MessageHarness, type MessageHarnessFilters } from './message-harness';
import { ToolCallHarness, type ToolCallHarnessFilters } from './tool-call-harness';

/** Drives an `<sr-chat>` as a user would. An action that several messages have goes to the last of them. */
export class ChatHarness extends ContentContainerComponentHarness {
  static hostSelector = 'sr-chat';

  private readonly followUps = this.locatorForAll('.follow-ups button');

  getComposer(): Promise<ComposerHarness> {
    return this.locatorFor(ComposerHarness)();
  }

  getMessages(filters?: MessageHarnessFilters): Promise<MessageHarness[]> {
    return this.locatorForAll(MessageHarness.with(filters))();
  }

  async getMessageTexts(filters?: MessageHarnessFilters): Promise<string[]> {
    const messages = await this.getMessages(filters);
    return parallel(() => messages.map((message) => message.getText()));
  }

  getToolCalls(filters?: ToolCallHarnessFilters): Promise<ToolCallHarness[]> {
    return this.locatorForAll(ToolCallHarness.with(filters))();
  }

  getApproval(): Promise<ApprovalHarness> {
    return this.locatorFor(ApprovalHarness)();
  }

  /** The error as the user reads it, or `null`. */
  async getError(): Promise<string | null> {
    return (await (await this.locatorForOptional('sr-notices .sr-failure > p')())?.text()) ?? null;
  }

  /** The suggested next questions that show now. */
  async getFollowUps(): Promise<string[]> {
    return textsOf(await this.followUps());
  }

  async sendFollowUp(text: string): Promise<void> {
    await (await withText(await this.followUps(), text, 'follow-up')).click();
  }

  /** What a screen reader was last told of an answer. */
  async getAnnouncement(): Promise<string> {
    return (await this.locatorFor('sr-announcer')()).text();
  }

  /** Presses a control of your `srMessageActions` or `srComposerActions` template, by its text or `aria-label`. */
  async pressAction(name: string): Promise<void> {
    const controls = await this.locatorForAll('sr-actions button', 'sr-actions a')();
    const names = await parallel(() =>
      controls.map(async (one) => (await one.getAttribute('aria-label')) ?? one.text()),
    );
    const control = controls[names.lastIndexOf(name)];
    if (!control) throw new Error(`There is no action ${JSON.stringify(name)}, only ${JSON.stringify(names)}.`);
    await control.click();
  }

  /** Opens the note that earlier messages were summarised, or asks it for more. They then come in `getMessages()`. */
  async showEarlier(): Promise<void> {
    const more = await this.locatorForOptional('sr-summary-note [data-action=earlier]')();
    await (more ?? (await this.locatorFor('sr-summary-note summary')())).click();
  }

  async send(text: string): Promise<void> {
    await (await this.getComposer()).send(text);
  }

  /** Fills the fields of the default form for interrupts, in order, and answers. */
  async answer(...texts: string[]): Promise<void> {
    const fields = await this.locatorForAll(FieldHarness)();
    if (texts.length > fields.length) throw new Error(`There are ${fields.length} fields for ${texts.length} answers.`);
    for (const [at, text] of texts.entries()) await fields[at]!.setValue(text);
    await this.press('confirm', 'sr-questions');
  }

  /** Edits the user's message, be it stored or unsent. `removeFiles` are positions among its files, from 0. */
  async edit(text: string, { removeFiles = [] }: { removeFiles?: readonly number[] } = {}): Promise<void> {
    await this.press('edit', 'sr-user-message');
    for (const at of [...removeFiles].sort((a, b) => b - a)) {
      const button = (await this.locatorForAll('sr-user-message [data-action=remove]')())[at];
      if (!button) throw new Error(`The message has no file at position ${at}.`);
      await button.click();
    }
    await fill(await this.locatorFor('sr-user-message textarea')(), text);
    await this.press('save');
  }

  regenerate(): Promise<void> {
    return this.press('regenerate');
  }

  retry(): Promise<void> {
    return this.press('retry');
  }

  continue(): Promise<void> {
    return this.press('continue');
  }

  rate(rating: 'up' | 'down'): Promise<void> {
    return this.press(rating);
  }

  sendUnsent(): Promise<void> {
    return this.press('send', 'sr-user-message');
  }

  /** Sends a message, new or unsent, in spite of the warning that it cancels an interrupt. */
  sendAnyway(): Promise<void> {
    return this.press('send-anyway');
  }

  discardUnsent(): Promise<void> {
    return this.press('discard');
  }

  private async press(action: string, within = ''): Promise<void> {
    const button = (await this.locatorForAll(`${within} [data-action=${action}]`)()).at(-1);
    if (!button) throw new Error(`The chat has no "${action}" button now.`);
    await button.click();
  }
}
