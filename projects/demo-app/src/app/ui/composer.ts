import { ChangeDetectionStrategy, Component, type ElementRef, input, output, viewChild } from '@angular/core';
import { Icon } from './icon';
import { SubmitOnEnter } from './submit-on-enter';

@Component({
  selector: 'app-composer',
  imports: [Icon, SubmitOnEnter],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <form (submit)="$event.preventDefault(); submit()">
      <textarea
        #box
        appSubmitOnEnter
        class="field"
        rows="1"
        [attr.aria-label]="label()"
        [placeholder]="placeholder()"
      ></textarea>
      @if (isRunning()) {
        <button class="button" type="button" (click)="stop.emit(); focus()"><app-icon name="stop" />Stop</button>
      }
      <button class="button primary">{{ action() }}</button>
    </form>
  `,
  styles: `
    form {
      display: flex;
      align-items: end;
      gap: 0.4rem;
      padding: 0.45rem;
      border: 1px solid var(--line-strong);
      border-radius: 0.9rem;
      background: var(--raised);
      box-shadow: 0 2px 12px #0000000d;
    }
    form:has(textarea:focus) {
      border-color: var(--accent);
      outline: 1px solid var(--accent);
    }
    textarea {
      min-width: 0;
      max-height: 30dvh;
      padding-block: 0.35rem;
      border: 0;
      outline: 0;
      font-size: 1rem;
    }
  `,
})
export class Composer {
  readonly label = input.required<string>();
  readonly placeholder = input('');
  readonly action = input('Send');
  readonly isRunning = input(false);
  readonly send = output<string>();
  readonly stop = output();

  private readonly box = viewChild.required<ElementRef<HTMLTextAreaElement>>('box');

  focus(): void {
    this.box().nativeElement.focus();
  }

  protected submit(): void {
    const box = this.box().nativeElement;
    const text = box.value.trim();
    if (!text) return;
    box.value = '';
    this.send.emit(text);
  }
}
