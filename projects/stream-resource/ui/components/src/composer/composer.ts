import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  type ElementRef,
  inject,
  input,
  linkedSignal,
  output,
  PendingTasks,
  viewChild,
} from '@angular/core';
import type { ContentBlock, MessageContent, MessageInput } from 'stream-resource';
import { imageNameFields } from 'stream-resource/internal/client';
import { CancelWarning, wouldCancelInterrupt } from '../interrupts/cancel-warning';
import { untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { contentOf } from '../shared/content';
import { isSendKey, Press, preventDefault } from '../shared/events';
import { IconButton } from '../shared/icon-button';
import { CHAT_SCOPE } from '../shared/scope';
import type { Values } from '../shared/values';
import { ActionsOutlet } from '../views/actions-outlet';
import { type ChatUpload, draftOf } from './draft';
import { ComposerFiles } from './draft-files';
import { injectFileDrop } from './file-drop';
import {
  DEFAULT_ACCEPT,
  DEFAULT_MAX_FILE_BYTES,
  DEFAULT_MAX_TEXT_BYTES,
  isAccepted,
  isTextFile,
  MAX_FILES,
  NotText,
  readInline,
} from './files';
import { SendQueue } from './send-queue';

/** The box in which the user writes, with attachments, the queue and Stop. It keeps a draft for each thread. */
@Component({
  selector: 'sr-composer',
  imports: [ActionsOutlet, CancelWarning, ComposerFiles, IconButton, Press, SendQueue],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE],
  host: { class: 'sr-stack' },
  templateUrl: './composer.html',
  styleUrl: './composer.css',
})
export class Composer {
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  /** Without it, files go inline in the message. */
  readonly upload = input<ChatUpload>();
  /** As on a file input. `''` turns attachments off. Default: PNG, JPEG, GIF, WebP, PDF and text files. */
  readonly accept = input(DEFAULT_ACCEPT);
  /** Default: 5 MB. */
  readonly maxFileBytes = input(DEFAULT_MAX_FILE_BYTES);
  /** For a text file that goes inline. Default: 200 kB. */
  readonly maxTextBytes = input(DEFAULT_MAX_TEXT_BYTES);
  /** Makes a run's input of the user's message. Default: `{ messages: [message] }`. */
  readonly toInput = input<(message: MessageInput) => object>();
  /** A message has been submitted. */
  readonly sent = output();

  protected readonly labels = injectLabels();
  protected readonly draft = draftOf(this.agent);
  protected readonly isDropping = injectFileDrop((files) => this.attach(files));
  private readonly tasks = inject(PendingTasks);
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
    this.sendMessage(content);
  }

  protected submit(isConfirmed = false): void {
    const draft = this.draft();
    const files = draft.files().flatMap(({ name, block }) => (block ? [{ name, block }] : []));
    if (!this.hasContent()) return;
    if (files.length < draft.files().length) return draft.problems.set([this.labels().waitForFiles]);
    if (wouldCancelInterrupt(this.agent()) && !isConfirmed) return this.isWarning.set(true);
    const blocks = files.map(({ block }) => block);
    this.sendMessage(contentOf(draft.text().trim(), blocks), imageNameFields(files));
    draft.clear();
    // Typing and sending may fall in one frame, and the box would then see no change.
    this.box().nativeElement.value = '';
  }

  protected onKey(event: KeyboardEvent): void {
    if (!isSendKey(event)) return;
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

  private sendMessage(content: MessageContent, fields?: Values): void {
    const message = { role: 'user', content, ...fields };
    void this.agent().submit({ ...(this.toInput()?.(message) ?? { messages: [message] }) });
    this.sent.emit();
  }

  private attach(files: File[]): void {
    const draft = this.draft();
    draft.problems.set([]);
    for (const file of files) {
      const problem = this.problemOf(file);
      if (problem) draft.problems.update((problems) => [...new Set(problems).add(problem)]);
      else
        void draft.attach(file, this.uploadFor(file) ?? this.inline, (error) =>
          this.labels()[error instanceof NotText ? error.label : 'fileFailed'](file.name),
        );
    }
  }

  /** A pending task, so that `whenStable()` and the harness wait for the file. */
  private readonly inline = (file: File): Promise<ContentBlock> => readInline(file).finally(this.tasks.add());

  /** An app that has not set `accept` expects only images and PDFs in its `upload`, and no model reads a link to text. */
  private uploadFor(file: File): ChatUpload | undefined {
    return isTextFile(file) && this.accept() === DEFAULT_ACCEPT ? undefined : this.upload();
  }

  private problemOf(file: File): string | undefined {
    const labels = this.labels();
    if (this.draft().files().length >= MAX_FILES) return labels.tooManyFiles(MAX_FILES);
    if (!isAccepted(file, this.accept())) return labels.fileRefused(file.name);
    // A provider refuses an image of no bytes, in every later turn too.
    if (!file.size) return labels.fileEmpty(file.name);
    const isInlineText = isTextFile(file) && !this.uploadFor(file);
    const maxBytes = Math.min(this.maxFileBytes(), isInlineText ? this.maxTextBytes() : Infinity);
    return file.size > maxBytes ? labels.fileTooLarge(file.name, maxBytes) : undefined;
  }
}
