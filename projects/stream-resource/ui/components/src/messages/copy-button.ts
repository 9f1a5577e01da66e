import { ChangeDetectionStrategy, Component, input, signal } from '@angular/core';
import { injectLabels } from '../shared/chat-ui';
import { type CopyResult, copyText } from '../shared/clipboard';
import { IconButton } from '../shared/icon-button';

@Component({
  selector: 'sr-copy',
  imports: [IconButton],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<button [srIcon]="icons[state()]" [label]="labels()[state()]" (click)="copy()"></button>`,
  styles: `
    :host {
      display: flex;
    }
  `,
})
export class CopyButton {
  readonly text = input.required<string>();

  protected readonly labels = injectLabels();
  protected readonly state = signal<CopyResult | 'copy'>('copy');
  protected readonly icons = { copy: 'copy', copied: 'check', copyFailed: 'alert' } as const;

  protected copy(): void {
    void copyText(this.text(), (result) => this.state.set(result ?? 'copy'));
  }
}
