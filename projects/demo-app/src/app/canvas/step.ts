import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import type { ToolCall } from 'stream-resource';
import { StatusChip } from '../ui/status-chip';

/** A tool call in one line, labelled by its content. */
@Component({
  selector: 'app-step',
  imports: [StatusChip],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'row muted' },
  template: `<span class="grow"><ng-content /></span><app-status-chip [status]="call().status" />`,
})
export class Step {
  readonly call = input.required<ToolCall>();
}
