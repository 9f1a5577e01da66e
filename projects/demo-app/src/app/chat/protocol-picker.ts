import { afterNextRender, ChangeDetectionStrategy, Component, ElementRef, inject, input } from '@angular/core';
import { Router } from '@angular/router';

const PATHS = { LangGraph: '/chat', 'AG-UI': '/chat/ag-ui', 'AI SDK': '/chat/ai-sdk' };
const PICKED = Symbol('picked');

export type ProtocolName = keyof typeof PATHS;

/** Moves between the routes of the Chat page, one for each protocol. */
@Component({
  selector: 'app-protocol-picker',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <label class="row">
      Protocol
      <select #select class="button" (change)="open(select.value)">
        @for (choice of choices; track choice[0]) {
          <option [value]="choice[1]" [selected]="choice[0] === protocol()">{{ choice[0] }}</option>
        }
      </select>
    </label>
  `,
  styles: `
    label {
      font-size: 0.875rem;
      font-weight: 500;
    }
    select {
      min-height: 1.75rem;
      padding: 0 0.5rem;
    }
  `,
})
export class ProtocolPicker {
  readonly protocol = input.required<ProtocolName>();

  protected readonly choices = Object.entries(PATHS);

  private readonly router = inject(Router);
  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;

  constructor() {
    // Each route has a page of its own, which the focus has to follow.
    afterNextRender(() => {
      if (this.router.lastSuccessfulNavigation()?.extras.info === PICKED) this.host.querySelector('select')?.focus();
    });
  }

  protected open(path: string): void {
    void this.router.navigateByUrl(path, { info: PICKED });
  }
}
