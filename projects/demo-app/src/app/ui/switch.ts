import { ChangeDetectionStrategy, Component, input, model } from '@angular/core';

/** An on-off switch, labelled by its content. */
@Component({
  selector: 'app-switch',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <label class="row">
      <ng-content />
      <input type="checkbox" role="switch" [checked]="isOn()" [disabled]="isLocked()" (change)="isOn.set(!isOn())" />
    </label>
  `,
  styles: `
    label {
      cursor: pointer;
      font-size: 0.875rem;
      font-weight: 500;
    }
    input {
      flex: none;
      width: 2.25rem;
      height: 1.25rem;
      margin: 0;
      border-radius: 1rem;
      background: radial-gradient(circle closest-side, var(--page) 68%, transparent 76%) left / 1.25rem no-repeat
        var(--line-strong);
      appearance: none;
      cursor: inherit;
      transition: background 0.15s;
    }
    input:checked {
      background-color: var(--accent);
      background-position: right;
    }
    input:disabled {
      opacity: 0.45;
    }
  `,
})
export class Switch {
  readonly isOn = model.required<boolean>();
  readonly isLocked = input(false);
}
