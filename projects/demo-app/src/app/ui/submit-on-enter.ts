import { Directive, ElementRef, inject } from '@angular/core';

/** Safari ends a composition before the key that ended it arrives, and marks that key only by this code. */
const IME_KEY_CODE = 229;

/** Enter submits the form, unless it confirms a word in an input method. Shift+Enter still starts a new line. */
@Directive({
  selector: 'textarea[appSubmitOnEnter]',
  host: { '(keydown)': 'onKeydown($event)' },
})
export class SubmitOnEnter {
  private readonly textarea = inject<ElementRef<HTMLTextAreaElement>>(ElementRef).nativeElement;

  protected onKeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
    event.preventDefault();
    this.textarea.form?.requestSubmit();
  }
}
