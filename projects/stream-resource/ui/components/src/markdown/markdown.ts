import {
  ChangeDetectionStrategy,
  Component,
  computed,
  effect,
  ElementRef,
  inject,
  input,
  output,
  ViewEncapsulation,
} from '@angular/core';
import type { Citation } from '../citations/citations';
import { withMarks } from '../citations/marks';
import { injectChatUi } from '../shared/chat-ui';
import { copyText } from '../shared/clipboard';
import { CHAT_SCOPE } from '../shared/scope';
import { AppLinks } from './app-links';
import { CodeViews } from './code-views';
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
  providers: [CHAT_SCOPE],
  // The content is patched in node by node: a view for each word would cost several times as much.
  template: '',
  encapsulation: ViewEncapsulation.None,
  styleUrl: './markdown.css',
  host: { '[class.sr-streaming]': 'streaming()', '(click)': 'onClick($event)' },
})
export class Markdown {
  readonly text = input.required<string>();
  /** Whether more text may follow. Half-written syntax is then closed or held back. */
  readonly streaming = input(false);
  /** Sources to mark in the text. `<sr-message>` reads them from its message. */
  readonly citations = input<readonly Citation[]>([]);
  /** The user pressed the mark of a source that has no address to open. */
  readonly cited = output<Citation>();

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly links = new AppLinks();
  private readonly codeViews = new CodeViews();
  private readonly ui = injectChatUi();
  private readonly context = computed((): RenderContext => {
    const { labels, config, imageOrigins, highlighter, math } = this.ui;
    return {
      labels: labels(),
      imageOrigins,
      highlight: rememberingHighlighter(highlighter.request),
      math: config.math && math.request,
      codeView: this.codeViews.finder(),
      hrefOf: (path) => this.links.hrefOf(path),
      citations: this.citations(),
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
    effect(() => {
      const text = withMarks(this.text(), this.citations());
      patchChildren(this.host, this.growing()?.render(text) ?? renderWhole(text, this.context()));
      this.codeViews.update(this.host);
    });
  }

  protected onClick(event: MouseEvent): void {
    const control = (event.target as Element).closest<HTMLElement>('a, button');
    // An app's view of code may hold controls, or Markdown of its own.
    if (!control || control.closest('sr-markdown, .sr-code-view')?.contains(this.host) === false) return;
    const { path, note, citation } = control.dataset;
    if (path) this.links.follow(path, event);
    else if (note) this.showFootnote(note);
    else if (citation) this.cited.emit(this.citations()[+citation]!);
    else if (control.matches('.sr-copy')) this.copyCode(control);
  }

  private showFootnote(label: string): void {
    [...this.host.querySelectorAll<HTMLElement>('.sr-footnote')]
      .find(({ dataset }) => dataset['note'] === label)
      ?.focus();
  }

  private copyCode(button: HTMLElement): void {
    const code = button.closest('.sr-code')!.querySelector('code')!;
    const labels = this.ui.labels();
    void copyText(code.textContent, (result) => (button.textContent = labels[result ?? 'copyCode']));
  }
}
