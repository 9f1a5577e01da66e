import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import type { MessageVersions } from 'stream-resource';
import { Icon } from '../ui/icon';

@Component({
  selector: 'app-version-picker',
  imports: [Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  // `aria-disabled`, since a disabled button would drop the focus at either end.
  template: `
    @if (versions().branches.length > 1) {
      <div class="muted" role="group" [attr.aria-label]="'Versions of the ' + subject()">
        <button
          class="button icon"
          type="button"
          aria-label="Previous version"
          [attr.aria-disabled]="branchAt(-1) === undefined"
          (click)="move(-1)"
        >
          <app-icon name="left" />
        </button>
        {{ versions().index + 1 }}/{{ versions().branches.length }}
        <button
          class="button icon"
          type="button"
          aria-label="Next version"
          [attr.aria-disabled]="branchAt(1) === undefined"
          (click)="move(1)"
        >
          <app-icon name="right" />
        </button>
      </div>
    }
  `,
  styles: `
    div {
      display: flex;
      align-items: center;
      font-variant-numeric: tabular-nums;
    }
  `,
})
export class VersionPicker {
  readonly subject = input.required<string>();
  readonly versions = input.required<MessageVersions>();
  readonly isLocked = input.required<boolean>();
  readonly choose = output<string>();

  protected branchAt(offset: number): string | undefined {
    const { branches, index } = this.versions();
    return this.isLocked() ? undefined : branches[index + offset];
  }

  protected move(offset: number): void {
    const branch = this.branchAt(offset);
    if (branch !== undefined) this.choose.emit(branch);
  }
}
