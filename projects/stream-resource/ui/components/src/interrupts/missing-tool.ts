import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import type { Interrupt } from 'stream-resource';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { firstText, recordOf } from '../shared/values';

/** The name of the browser tool that an interrupt asks for. It is in `interrupts()` only if the page cannot run it. */
export function browserToolIn({ value }: Interrupt): string | undefined {
  const { type, toolCall, tool_call } = recordOf(value);
  return type === 'tool' ? firstText(recordOf(toolCall ?? tool_call)['name']) : undefined;
}

/** Lets the agent go on without a browser tool. */
@Component({
  selector: 'sr-missing-tool',
  imports: [Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-notice' },
  template: `
    <p>{{ labels().toolMissing(name()) }}</p>
    <button type="button" class="sr-button" data-action="skip" (srPress)="answered.emit(result)">
      {{ labels().skipTool }}
    </button>
  `,
})
export class MissingTool {
  readonly name = input.required<string>();
  readonly answered = output<unknown>();

  protected readonly labels = injectLabels();
  /** For the model, in the form that a tool which throws gives. */
  protected readonly result = { error: 'This tool is not available on the page that the user has open.' };
}
