import { afterNextRender, Directive, ElementRef, inject } from '@angular/core';

/** Focuses a control when it appears. HTML's `autofocus` works only once in a page. */
@Directive({ selector: '[appAutofocus]' })
export class Autofocus {
  constructor() {
    const element = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    afterNextRender(() => element.focus());
  }
}
