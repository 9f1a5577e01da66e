import { ChangeDetectionStrategy, Component, computed, effect, input, signal, untracked } from '@angular/core';
import type { BaseMessage } from 'stream-resource';
import { renderWhole } from '../markdown/growing-text';
import { spokenText } from '../markdown/tree';
import { placeOf, untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';

/** Stands for the question of a run that has none, such as a greeting. */
const NO_QUESTION = '';

/**
 * Tells screen readers each finished answer, once. A live region around the answer would speak at every token.
 * `<sr-messages>` has one; add it to a list of your own.
 *
 * ```html
 * <sr-announcer [agent]="agent" />
 * ```
 */
@Component({
  selector: 'sr-announcer',
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { role: 'status', class: 'sr-unseen' },
  // Each gets an element of its own, so that the same words are spoken again.
  template: `
    @for (announcement of latest(); track announcement.id) {
      <p>{{ announcement.text }}</p>
    }
  `,
  styles: `
    :host {
      user-select: none;
    }
  `,
})
export class ChatAnnouncer {
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });

  protected readonly latest = signal<{ id: number; text: string }[]>([]);
  private readonly labels = injectLabels();
  private readonly place = placeOf(this.agent);
  /** The key of the question that a run is answering. */
  private readonly runningKey = computed(() =>
    this.agent().isRunning() ? (this.agent().messages().findLast(isQuestion)?.key ?? NO_QUESTION) : undefined,
  );
  private count = 0;

  constructor() {
    let before: { place: unknown; key: string | undefined } | undefined;
    // It also runs for another thread or user, and so takes the last one's answer out of the page.
    effect(() => {
      const ended = before?.place === this.place() ? before.key : undefined;
      before = { place: this.place(), key: this.runningKey() };
      const text = ended !== undefined && untracked(() => this.newsOf(ended));
      this.latest.set(text ? [{ id: this.count++, text }] : []);
    });
  }

  private newsOf(questionKey: string): string | undefined {
    const labels = this.labels();
    if (this.agent().error()) return undefined;
    if (this.agent().interrupt()) return labels.waitingForYou;
    const answer = answerTo(questionKey, this.agent().messages());
    if (answer?.delivery !== 'done') return answer && labels.stopped;
    const nodes = renderWhole(answer.text, { labels, imageOrigins: [], highlight: (code) => [code], math: undefined });
    return nodes.map(spokenText).join('').trim();
  }
}

function isQuestion({ type, delivery }: BaseMessage): boolean {
  return type === 'human' && delivery !== 'failed';
}

function answerTo(questionKey: string, messages: readonly BaseMessage[]): BaseMessage | undefined {
  const at = messages.findLastIndex((message) => message.key === questionKey && isQuestion(message));
  if (at < 0 && questionKey !== NO_QUESTION) return undefined;
  const later = messages.slice(at + 1);
  const end = later.findIndex(isQuestion);
  return later.slice(0, end < 0 ? undefined : end).findLast(({ type }) => type === 'ai');
}
