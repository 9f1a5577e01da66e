import { ChangeDetectionStrategy, Component, computed, input, linkedSignal, output } from '@angular/core';
import type { BaseMessage } from 'stream-resource';

export interface Jump {
  node: string;
  /** Has the id of the message that it replaces. */
  message: BaseMessage;
}

/** Rewrites one message of a state, and names the node to go on at. */
@Component({
  selector: 'app-jump-form',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (message(); as chosen) {
      <details class="card">
        <summary>Edit the state and jump to a node</summary>
        <form
          class="stack"
          (submit)="$event.preventDefault(); jump.emit({ node: node.value, message: rewrite(chosen, text.value) })"
        >
          <label>
            <span class="muted">Message to edit</span>
            <select #choice class="field" (change)="message.set(editable()[choice.selectedIndex])">
              @for (option of editable(); track option.id) {
                <option [selected]="option === chosen">{{ option.type }}: {{ option.text.slice(0, 60) }}</option>
              }
            </select>
          </label>
          <label>
            <span class="muted">New text</span>
            <textarea #text class="field" rows="1" required [value]="chosen.text"></textarea>
          </label>
          <label>
            <span class="muted">Node</span>
            <select #node class="field">
              @for (name of nodes(); track name) {
                <option>{{ name }}</option>
              }
            </select>
          </label>
          <div><button class="button primary" [disabled]="isLocked()">Jump</button></div>
        </form>
      </details>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    details {
      display: block;
      padding-block: 0.6rem;
    }
    summary {
      font-size: 0.875rem;
    }
    form {
      margin: 0.6rem 0 0.25rem;
    }
    label {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
    }
  `,
})
export class JumpForm {
  readonly messages = input.required<BaseMessage[]>();
  readonly nodes = input.required<string[]>();
  readonly isLocked = input(false);
  readonly jump = output<Jump>();

  protected readonly editable = computed(() => this.messages().filter(({ id, text }) => id && text));
  /** At first, what the model read last: a question or a tool's result. */
  protected readonly message = linkedSignal(() => this.editable().findLast(({ type }) => type !== 'ai'));

  protected rewrite(message: BaseMessage, content: string): BaseMessage {
    return { ...message, content, text: content };
  }
}
