import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import type { ConnectionState } from 'stream-resource';

/** What is wrong with the connection or the run, if anything. */
@Component({
  selector: 'app-run-notices',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (connection() === 'reconnecting') {
      <p class="notice warn" role="alert">Reconnecting… The answer will go on from where it stopped.</p>
    }
    @if (error(); as error) {
      <div class="notice bad row">
        <p class="grow" role="alert">{{ error.message }}</p>
        <button class="button" type="button" (click)="retry.emit()">Retry</button>
      </div>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    .notice {
      padding: 0.55rem 0.6rem 0.55rem 1rem;
      border-radius: var(--radius);
      font-size: 0.875rem;
    }
    .warn {
      background: var(--warn-soft);
      color: var(--warn);
    }
    .bad {
      background: var(--bad-soft);
      color: var(--bad);
    }
  `,
})
export class RunNotices {
  readonly connection = input.required<ConnectionState>();
  readonly error = input.required<Error | undefined>();
  readonly retry = output();
}
