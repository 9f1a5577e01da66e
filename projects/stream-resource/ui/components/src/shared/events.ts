import { afterNextRender, booleanAttribute, Directive, ElementRef, inject, input, output } from '@angular/core';

/** Safari ends a composition before its Enter arrives, and marks that key with this code. */
const IME_KEY_CODE = 229;

/** An event that Angular replays after hydration is in a phase of its own, and throws if it is prevented. */
export function preventDefault(event: Event): void {
  if (event.eventPhase <= Event.BUBBLING_PHASE) event.preventDefault();
}

export function isPlainEnter(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !event.isComposing && event.keyCode !== IME_KEY_CODE;
}

/** Whether a key sends a message. A phone has no Shift+Enter, so there Enter starts a new line. */
export function isSendKey(event: KeyboardEvent): boolean {
  const window = (event.target as Node | null)?.ownerDocument?.defaultView;
  return isPlainEnter(event) && (event.ctrlKey || event.metaKey || !window?.matchMedia?.('(pointer: coarse)').matches);
}

/** A click, but not the second of a double click: by then another control may have moved under the pointer. */
@Directive({ selector: '[srPress]', host: { '(click)': 'onClick($event)' } })
export class Press {
  readonly srPress = output();

  protected onClick(event: MouseEvent): void {
    if (event.detail < 2) this.srPress.emit();
  }
}

@Directive({ selector: '[srAutofocus]' })
export class Autofocus {
  readonly srAutofocus = input(true, { transform: booleanAttribute });

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    afterNextRender(() => this.srAutofocus() && focusToType(host));
  }
}

/** Typing then adds to a long text, and replaces a short one. */
export function focusToType(element: HTMLElement): void {
  element.focus();
  if (element instanceof HTMLTextAreaElement) element.selectionStart = element.value.length;
  if (element instanceof HTMLInputElement) element.select();
}
