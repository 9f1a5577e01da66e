import { ChangeDetectionStrategy, Component, effect, input, signal, untracked } from '@angular/core';
import type { ConversationTurn } from 'stream-resource';
import { renderWhole } from '../markdown/growing-text';
import { spokenText } from '../markdown/tree';
import type { Agent } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';

/** Tells screen readers each finished answer, once. A live region around the answer would speak at every token. */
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
export class Announcer {
  readonly agent = input.required<Agent>();
  readonly turns = input.required<() => readonly ConversationTurn[]>();
  /** The key of the turn that a run is answering. */
  readonly runningKey = input.required<string | undefined>();

  protected readonly latest = signal<{ id: number; text: string }[]>([]);
  private readonly labels = injectLabels();
  private count = 0;

  constructor() {
    let before: string | undefined;
    effect(() => {
      const ended = before;
      before = this.runningKey();
      const text = untracked(() => this.newsOf(ended));
      this.latest.set(text ? [{ id: this.count++, text }] : []);
    });
  }

  private newsOf(key: string | undefined): string | undefined {
    const turn = this.turns()().findLast((turn) => turn.key === key);
    if (!turn || this.agent().error()) return undefined;
    const labels = this.labels();
    if (this.agent().interrupt()) return labels.waitingForYou;
    const answer = turn.messages.findLast(({ type }) => type === 'ai');
    if (answer?.delivery !== 'done') return answer && labels.stopped;
    const nodes = renderWhole(answer.text, { labels, imageOrigins: [], highlight: (code) => [code], math: undefined });
    return nodes.map(spokenText).join('').trim();
  }
}
