import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import type { MessageVersions } from 'stream-resource';
import { injectLabels } from '../shared/chat-ui';
import { IconButton } from '../shared/icon-button';

/**
 * A "‹ 2/3 ›" control. It shows nothing for a single version.
 *
 * ```html
 * <sr-versions [versions]="agent.versions(message)" (branchChange)="agent.setBranch($event)" />
 * ```
 */
@Component({
  selector: 'sr-versions',
  imports: [IconButton],
  changeDetection: ChangeDetectionStrategy.OnPush,
  // `aria-disabled`, since a disabled button would drop the focus at either end.
  template: `
    @if (versions().branches.length > 1) {
      <div role="group" [attr.aria-label]="label() ?? labels().answerVersions">
        <button
          srIcon="previous"
          [label]="labels().previousVersion"
          [attr.aria-disabled]="branchAt(-1) === undefined"
          (click)="move(-1)"
        ></button>
        <span class="sr-note">{{ labels().version(versions().index + 1, versions().branches.length) }}</span>
        <button
          srIcon="next"
          [label]="labels().nextVersion"
          [attr.aria-disabled]="branchAt(1) === undefined"
          (click)="move(1)"
        ></button>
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
  readonly versions = input.required<MessageVersions>();
  /** Its accessible name. Default: the label `answerVersions`. */
  readonly label = input<string>();
  readonly disabled = input(false);
  /** The branch of the chosen version, for `setBranch()`. */
  readonly branchChange = output<string>();

  protected readonly labels = injectLabels();

  protected branchAt(offset: number): string | undefined {
    const { branches, index } = this.versions();
    return this.disabled() ? undefined : branches[index + offset];
  }

  protected move(offset: number): void {
    const branch = this.branchAt(offset);
    if (branch !== undefined) this.branchChange.emit(branch);
  }
}
