import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  type ElementRef,
  input,
  linkedSignal,
  output,
  viewChild,
} from '@angular/core';
import type { MessageContent, MessageInput } from 'stream-resource';
import { CancelWarning, wouldCancelInterrupt } from '../interrupts/cancel-warning';
import { untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { contentOf } from '../shared/content';
import { isPlainEnter, Press, preventDefault } from '../shared/events';
import { IconButton } from '../shared/icon-button';
import type { ChatUpload } from './draft';
import { DraftFiles } from './draft-files';
import { injectDraft } from './draft-store';
import { injectFileDrop } from './file-drop';
import { DEFAULT_ACCEPT, DEFAULT_MAX_FILE_BYTES, isAccepted, MAX_FILES, readInline } from './files';
import { SendQueue } from './send-queue';

/** The box in which the user writes, with attachments, the queue and Stop. It keeps a draft for each thread. */
@Component({
  selector: 'sr-composer',
  imports: [CancelWarning, DraftFiles, IconButton, Press, SendQueue],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-stack' },
  templateUrl: './composer.html',
  styleUrl: './composer.css',
})
export class Composer {
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  /** Without it, files go inline in the message. */
  readonly upload = input<ChatUpload>();
  /** As on a file input. `''` turns attachments off. Default: PNG, JPEG, GIF, WebP and PDF. */
  readonly accept = input(DEFAULT_ACCEPT);
  /** Default: 5 MB. */
  readonly maxFileBytes = input(DEFAULT_MAX_FILE_BYTES);
  /** Makes a run's input of the user's message. Default: `{ messages: [message] }`. */
  readonly toInput = input<(message: MessageInput) => object>();
  /** A message has been submitted. */
  readonly sent = output();

  protected readonly labels = injectLabels();
  protected readonly draft = injectDraft(this.agent);
  protected readonly isDropping = injectFileDrop((files) => this.attach(files));
  private readonly box = viewChild.required<ElementRef<HTMLTextAreaElement>>('box');

  protected readonly hasContent = computed(() => !!this.draft().text().trim() || this.draft().files().length > 0);
  protected readonly isWarning = linkedSignal({
    source: () => [this.draft(), this.agent().interrupts(), this.hasContent()],
    computation: () => false,
  });

  constructor() {
    let isFirst = true;
    // Not a binding, which would erase what was typed before hydration.
    afterRenderEffect(() => {
      const { text } = this.draft();
      const box = this.box().nativeElement;
      if (isFirst && box.value) text.set(box.value);
      isFirst = false;
      if (box.value !== text()) box.value = text();
    });
  }

  focus(): void {
    this.box().nativeElement.focus();
  }

  /** Submits a message beside the draft, such as a suggested one. */
  send(content: MessageContent): void {
    const message = { role: 'user', content };
    void this.agent().submit({ ...(this.toInput()?.(message) ?? { messages: [message] }) });
    this.sent.emit();
  }

  protected submit(isConfirmed = false): void {
    const draft = this.draft();
    const blocks = draft.files().flatMap(({ block }) => (block ? [block] : []));
    if (!this.hasContent()) return;
    if (blocks.length < draft.files().length) return draft.problems.set([this.labels().waitForFiles]);
    if (wouldCancelInterrupt(this.agent()) && !isConfirmed) return this.isWarning.set(true);
    this.send(contentOf(draft.text().trim(), blocks));
    draft.clear();
    // Typing and sending may fall in one frame, and the box would then see no change.
    this.box().nativeElement.value = '';
  }

  protected onKey(event: KeyboardEvent): void {
    if (!isPlainEnter(event)) return;
    preventDefault(event);
    this.submit();
  }

  protected onPaste(event: ClipboardEvent): void {
    const data = event.clipboardData;
    // Office programs put a picture of the copied text beside it.
    if (!data?.files.length || (data.types.includes('text/html') && data.getData('text/plain'))) return;
    preventDefault(event);
    this.attach(Array.from(data.files));
  }

  protected onPick(picker: HTMLInputElement): void {
    this.attach(Array.from(picker.files ?? []));
    picker.value = '';
    this.focus();
  }

  private attach(files: File[]): void {
    const draft = this.draft();
    draft.problems.set([]);
    for (const file of files) {
      const problem = this.problemOf(file);
      if (problem) draft.problems.update((problems) => [...new Set(problems).add(problem)]);
      else void draft.attach(file, this.upload() ?? readInline, this.labels().fileFailed(file.name));
    }
  }

  private problemOf(file: File): string | undefined {
    const labels = this.labels();
    if (this.draft().files().length >= MAX_FILES) return labels.tooManyFiles(MAX_FILES);
    if (!isAccepted(file, this.accept())) return labels.fileRefused(file.name);
    return file.size > this.maxFileBytes() ? labels.fileTooLarge(file.name, this.maxFileBytes()) : undefined;
  }
}
