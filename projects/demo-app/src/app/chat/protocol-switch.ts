import { afterNextRender, ChangeDetectionStrategy, Component, ElementRef, inject, input } from '@angular/core';
import { Router } from '@angular/router';
import { Switch } from '../ui/switch';

const SWITCHED = Symbol('switched');

/** Moves between the two routes of the Chat page. */
@Component({
  selector: 'app-protocol-switch',
  imports: [Switch],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<app-switch [isOn]="isAgUi()" (isOnChange)="open($event)">Over AG-UI</app-switch>`,
})
export class ProtocolSwitch {
  readonly isAgUi = input.required<boolean>();

  private readonly router = inject(Router);
  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;

  constructor() {
    // The other route has a page of its own, which the focus has to follow.
    afterNextRender(() => {
      if (this.router.lastSuccessfulNavigation()?.extras.info === SWITCHED) this.host.querySelector('input')?.focus();
    });
  }

  protected open(isAgUi: boolean): void {
    void this.router.navigateByUrl(isAgUi ? '/chat/ag-ui' : '/chat', { info: SWITCHED });
  }
}
