import {
  ChangeDetectionStrategy,
  Component,
  computed,
  effect,
  ElementRef,
  inject,
  input,
  ViewEncapsulation,
} from '@angular/core';
import { injectChatUi } from '../shared/chat-ui';
import { copyText } from '../shared/clipboard';
import type { RenderContext } from './context';
import { GrowingText, renderWhole } from './growing-text';
import { rememberingHighlighter } from './highlight';
import { patchChildren } from './patch';

/**
 * Markdown that may still be arriving. Finished blocks keep their DOM nodes, and HTML in the text stays text.
 *
 * ```html
 * <sr-markdown [text]="message.text" [streaming]="message.delivery === 'streaming'" />
 * ```
 */
@Component({
  selector: 'sr-markdown',
  changeDetection: ChangeDetectionStrategy.OnPush,
  // The content is patched in node by node: a view for each word would cost several times as much.
  template: '',
  encapsulation: ViewEncapsulation.None,
  styleUrl: './markdown.css',
  host: { '[class.sr-streaming]': 'streaming()', '(click)': 'copyCode($event)' },
})
export class Markdown {
  readonly text = input.required<string>();
  /** Whether more text may follow. Half-written syntax is then closed or held back. */
  readonly streaming = input(false);

  private readonly ui = injectChatUi();
  private readonly context = computed((): RenderContext => {
    const { labels, config, imageOrigins, highlighter, math } = this.ui;
    return {
      labels: labels(),
      imageOrigins,
      highlight: rememberingHighlighter(highlighter.request),
      math: config.math && math.request,
    };
  });
  private readonly growing = computed(() => {
    if (!this.streaming()) return undefined;
    // Finished blocks are rendered again once a library has loaded.
    this.ui.highlighter.value();
    this.ui.math.value();
    return new GrowingText(this.context());
  });

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    effect(() => patchChildren(host, this.growing()?.render(this.text()) ?? renderWhole(this.text(), this.context())));
  }

  protected copyCode({ target }: Event): void {
    const button = (target as Element).closest('.sr-copy');
    const code = button?.closest('.sr-code')?.querySelector('code');
    if (!button || !code) return;
    const labels = this.ui.labels();
    void copyText(code.textContent ?? '', (result) => (button.textContent = labels[result ?? 'copyCode']));
  }
}
