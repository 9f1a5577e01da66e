import { signal, untracked } from '@angular/core';
import { getOwn, isRecord, type RunOutcome, toList } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import type { Notice } from '../thread/member';
import type { Parts } from '../thread/parts';
import { applyWrite, type Card, cardsIn, type UiWrite, uiWritesIn } from './ui-events';

/** What one run has pushed and removed. */
interface CardOverlay {
  /** `undefined` for a card that was removed. */
  cards: Map<string, Card | undefined>;
  /** Set once the run has paused, stopped or failed with writes that the server never stored. */
  leftBy?: { runId: string; branch: string };
}

/** The cards that the step in flight has pushed to one key. It lives with the thread, so a new ref in mid-run has them. */
export class LiveCards {
  readonly #parts: Parts;
  readonly #stateKey: string;
  readonly #overlay = signal<CardOverlay>({ cards: new Map() });
  /** The owning message of each card that was seen live, since the server's reducer forgets it at a merge. */
  readonly #owners = new Map<string, string | undefined>();
  #parsed: { raw: unknown; cards: Map<string, Card> } | undefined;

  constructor(parts: Parts, stateKey: string) {
    this.#parts = parts;
    this.#stateKey = stateKey;
    parts.publisher.listeners.add((notice) => untracked(() => this.#take(notice)));
  }

  get #branch(): string {
    return this.#parts.history.viewed ?? '';
  }

  /** The stored cards, with the live ones over them. */
  over(stored: Map<string, Card>, runId: string | null, branch: string): Card[] {
    return [...new Map([...stored, ...this.#current(runId, branch)]).values()].flatMap((card) =>
      card?.isMerge ? { ...card, messageId: card.messageId ?? this.#owners.get(card.id) } : (card ?? []),
    );
  }

  #stored(): Map<string, Card> {
    const raw = getOwn(this.#parts.model.conversation.values, this.#stateKey);
    if (!this.#parsed || this.#parsed.raw !== raw) this.#parsed = { raw, cards: cardsIn(raw) };
    return this.#parsed.cards;
  }

  /** What a run left behind goes with the next run, whose nodes push it anew, and stays on its own branch. */
  #current(runId: string | null, branch: string): CardOverlay['cards'] {
    const { cards, leftBy } = this.#overlay();
    return !leftBy || ((runId ?? leftBy.runId) === leftBy.runId && branch === leftBy.branch) ? cards : new Map();
  }

  #take(notice: Notice): void {
    if (notice.type === 'finish') this.#end(notice.outcome);
    else if (notice.type === 'custom') this.#write(uiWritesIn([notice.data]));
    else if (notice.type === 'update' && !notice.path) this.#write(this.#correctionsIn(notice.outputs));
  }

  /** A node may return a write to a card without sending an event for it. */
  #correctionsIn(update: unknown): UiWrite[] {
    const outputs = Object.values(isRecord(update) ? update : {}).flatMap(toList);
    const cards = this.#current(this.#parts.model.run.runId, this.#branch);
    return outputs
      .filter(isRecord)
      .flatMap((output) => uiWritesIn(getOwn(output, this.#stateKey)))
      .filter(({ id }) => cards.has(id));
  }

  #write(writes: UiWrite[]): void {
    if (!writes.length) return;
    const cards = this.#current(this.#parts.model.run.runId, this.#branch);
    for (const write of writes) {
      const card = applyWrite((cards.has(write.id) ? cards : this.#stored()).get(write.id), write);
      cards.set(write.id, card);
      if (card?.messageId || !card?.isMerge) this.#owners.set(write.id, card?.messageId);
    }
    this.#overlay.set({ cards });
  }

  #end({ status, runId }: RunOutcome): void {
    if (!runId) return;
    const { cards, leftBy } = this.#overlay();
    const isOver = status === 'success' || (leftBy && leftBy.runId !== runId);
    const unstored = isOver ? [] : [...cards].filter(([id, card]) => !this.#isStored(id, card));
    this.#overlay.set({ cards: new Map(unstored), leftBy: { runId, branch: this.#branch } });
  }

  #isStored(id: string, card: Card | undefined): boolean {
    const stored = this.#stored().get(id);
    return stored?.name === card?.name && isEqual(stored?.props, card?.props);
  }
}
