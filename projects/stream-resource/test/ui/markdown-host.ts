import { TestBed } from '@angular/core/testing';
import { type ChatUiConfig, Markdown, provideChatUi } from 'stream-resource/ui';

export function setUp(config: ChatUiConfig) {
  TestBed.configureTestingModule({ providers: [provideChatUi(config)] });
}

/** With a renderer that never loads, so that each formula shows its TeX. */
export const withMath = () => setUp({ math: () => new Promise(() => undefined) });

export function markdown() {
  const fixture = TestBed.createComponent(Markdown);
  return (text: string, streaming = false): HTMLElement => {
    fixture.componentRef.setInput('text', text);
    fixture.componentRef.setInput('streaming', streaming);
    fixture.detectChanges();
    return fixture.nativeElement;
  };
}

/** Streams the text a character at a time, and ends it. `onFrame` sees each step. */
export function streamed(text: string, onFrame?: (host: HTMLElement) => void) {
  const show = markdown();
  for (let end = 1; end <= text.length; end++) {
    const host = show(text.slice(0, end), true);
    onFrame?.(host);
  }
  return show(text);
}

export const texts = (host: Element, selector: string) =>
  [...host.querySelectorAll(selector)].map((one) => one.textContent);
export const hrefs = (host: Element) => [...host.querySelectorAll('a')].map((one) => one.getAttribute('href'));
export const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');
