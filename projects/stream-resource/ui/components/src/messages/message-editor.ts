import {
  afterNextRender,
  afterRenderEffect,
  computed,
  Directive,
  ElementRef,
  inject,
  input,
  linkedSignal,
  output,
} from '@angular/core';
import type { BaseMessage, ContentBlock } from 'stream-resource';
import { wouldCancelInterrupt } from '../interrupts/cancel-warning';
import { untypedRef } from '../shared/agent';
import { attachedBlocks, contentOf } from '../shared/content';
import { focusToType, isSendKey } from '../shared/events';

type EditorState = { step: 'closed' | 'cancelled' } | { step: 'open'; text: string; files: readonly ContentBlock[] };

/**
 * Edits one of the user's messages in place, be it stored or unsent. It holds the state, and leaves the looks to you.
 *
 * ```html
 * <div [srEdit]="message" [agent]="agent" #editor="srEdit">
 *   @if (editor.isOpen()) {
 *     <textarea srEditBox aria-label="Edited message"></textarea>
 *     <button (click)="editor.send()">Send</button>
 *   } @else {
 *     {{ message.text }} <button srEditButton>Edit</button>
 *   }
 * </div>
 * ```
 */
@Directive({ selector: '[srEdit]', exportAs: 'srEdit' })
export class MessageEditor {
  readonly srEdit = input.required<BaseMessage>();
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  /** The message has gone to the agent, and the editor has closed. */
  readonly sent = output();

  private readonly key = computed(() => this.srEdit().key);
  /** It closes when another message takes this one's place, or another user signs in. */
  private readonly state = linkedSignal({
    source: () => [this.key(), this.agent().userKey()],
    computation: (): EditorState => ({ step: 'closed' }),
  });
  private readonly edited = computed(() => {
    const state = this.state();
    return state.step === 'open' ? state : undefined;
  });

  readonly isOpen = computed(() => !!this.edited());
  readonly text = computed(() => this.edited()?.text ?? '');
  /** The images and files that the edited message keeps. */
  readonly files = computed(() => this.edited()?.files ?? []);
  /** True from `cancel()` until the editor opens again. */
  readonly wasCancelled = computed(() => this.state().step === 'cancelled');
  /** The message's entry in the ref's `unsent()`, if it has one. */
  readonly unsent = computed(() =>
    this.srEdit().delivery === 'failed'
      ? this.agent()
          .unsent()
          .find(({ messages }) => messages.some(({ key }) => key === this.key()))
      : undefined,
  );
  readonly canEdit = computed(
    () => !!this.unsent() || (this.srEdit().delivery === 'done' && !this.agent().isLoading()),
  );
  readonly canSend = computed(
    () => this.canEdit() && (!this.isOpen() || !!this.text().trim() || !!this.files().length),
  );
  /**
   * True once `send()` has held back an unsent message, as it would cancel what the agent is waiting for. Ask the user,
   * then call `send(true)` or set this to false.
   */
  readonly needsConfirmation = linkedSignal({
    source: () => [this.state(), this.unsent(), this.unsent() && this.agent().interrupts()],
    computation: () => false,
  });

  open(): void {
    const { text, content } = this.srEdit();
    if (this.canEdit()) this.state.set({ step: 'open', text, files: attachedBlocks(content) });
  }

  setText(text: string): void {
    this.state.update((state) => (state.step === 'open' ? { ...state, text } : state));
  }

  removeFile(file: ContentBlock): void {
    const files = this.files().filter((other) => other !== file);
    this.state.update((state) => (state.step === 'open' ? { ...state, files } : state));
  }

  cancel(): void {
    this.state.set({ step: 'cancelled' });
  }

  /** Sends what is in the editor, or while that is closed the unsent message as it is. */
  send(isConfirmed = false): void {
    if (!this.canSend()) return;
    if (this.unsent() && wouldCancelInterrupt(this.agent()) && !isConfirmed) return this.needsConfirmation.set(true);
    if (this.isOpen()) void this.agent().edit(this.srEdit(), contentOf(this.text().trim(), this.files()));
    else void this.unsent()?.retry();
    this.state.set({ step: 'closed' });
    this.sent.emit();
  }
}

/** The text box of the `srEdit` around it. It takes the focus; Enter sends, and Escape cancels. */
@Directive({
  selector: 'textarea[srEditBox]',
  host: {
    dir: 'auto',
    '[value]': 'editor.text()',
    '(input)': 'editor.setText(box.value)',
    '(keydown)': 'onKey($event)',
  },
})
export class MessageEditorBox {
  protected readonly editor = inject(MessageEditor);
  protected readonly box = inject<ElementRef<HTMLTextAreaElement>>(ElementRef).nativeElement;

  constructor() {
    afterNextRender(() => focusToType(this.box));
  }

  protected onKey(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.isComposing) this.editor.cancel();
    else if (isSendKey(event)) this.editor.send();
    else return;
    event.preventDefault();
  }
}

/** Opens the `srEdit` around it, and gets the focus back when the edit is cancelled. */
@Directive({
  selector: 'button[srEditButton]',
  host: { '[disabled]': '!editor.canEdit()', '(click)': '$event.detail < 2 ? editor.open() : undefined' },
})
export class MessageEditorButton {
  protected readonly editor = inject(MessageEditor);

  constructor() {
    const button = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    afterRenderEffect(() => this.editor.wasCancelled() && button.focus());
  }
}
