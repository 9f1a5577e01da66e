import { ChangeDetectionStrategy, Component, computed, input, linkedSignal, output } from '@angular/core';
import type { BaseMessage } from 'stream-resource';
import type { Jump } from './jumps';
import { originOf, type Step } from './steps';

/** Rewrites one message on a new branch, and names the node to go on at. */
@Component({
  selector: 'app-jump-form',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (message(); as chosen) {
      <details class="card">
        <summary>Edit the state and jump to a node</summary>
        <form
          class="stack"
          (submit)="
            $event.preventDefault();
            jump.emit({ from: step().id, node: node.value, message: rewrite(chosen, text.value) })
          "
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
                <option [selected]="name === dueNode()">{{ name }}</option>
              }
            </select>
          </label>
          <div class="row">
            <span class="grow muted"
              >A new branch starts at that message. The node runs beside any that is due there.</span
            >
            <button class="button primary" [disabled]="isLocked()">Jump</button>
          </div>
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
  readonly step = input.required<Step>();
  readonly nodes = input.required<string[]>();
  readonly isLocked = input(false);
  readonly jump = output<Jump>();

  protected readonly editable = computed(() =>
    (this.step().snapshot.values.messages ?? []).filter(({ id, text }) => id && text),
  );
  /** At first, what the model read last: a question or a tool's result. */
  protected readonly message = linkedSignal(() => this.editable().findLast(({ type }) => type !== 'ai'));

  /** The node that read the latest message of the chosen type. The chosen one's own step may not be loaded. */
  protected readonly dueNode = computed(() => {
    const last = this.editable().findLast(({ type }) => type === this.message()?.type);
    return last && originOf(this.step(), last).snapshot.next[0];
  });

  protected rewrite(message: BaseMessage, text: string): BaseMessage {
    // Pictures and files stay. A text file is a text block too, but is not part of `text`.
    const files = Array.isArray(message.content)
      ? message.content.filter((block) => typeof block['text'] !== 'string' || !message.text.includes(block['text']))
      : [];
    return { ...message, content: files.length ? [{ type: 'text', text }, ...files] : text, text };
  }
}
