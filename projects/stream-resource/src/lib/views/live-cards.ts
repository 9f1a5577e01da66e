import { computed, type Signal, signal, untracked } from '@angular/core';
import { getOwn, isRecord, toList } from '../protocol/json';
import type { RunOutcome } from '../protocol/progress';
import type { StreamEvent } from '../protocol/wire';
import { isEqual } from '../state/share';
import { applyWrite, type Card, cardsIn, type UiWrite, uiWritesIn } from './ui-events';
import type { Ref } from './view';

/** What one run has pushed and removed. */
interface Overlay {
  /** `undefined` for a card that was removed. */
  cards: Map<string, Card | undefined>;
  /** Set once the run has paused, stopped or failed with writes that the server never stored. */
  leftBy?: { runId: string; branch: string };
}

/** The cards of one key of the state, with those of the step in flight over them. It lives as long as the ref. */
export class LiveCards {
  readonly cards: Signal<Card[]>;
  readonly #ref: Ref;
  readonly #stateKey: string;
  readonly #stored: Signal<Map<string, Card>>;
  readonly #overlay = signal<Overlay>({ cards: new Map() });
  /** The owning message of each card that was seen live, since the server's reducer forgets it at a merge. */
  readonly #owners = new Map<string, string | undefined>();

  constructor(ref: Ref, stateKey: string) {
    this.#ref = ref;
    this.#stateKey = stateKey;
    const raw = computed(() => getOwn(ref.value(), stateKey));
    this.#stored = computed(() => cardsIn(raw()));
    this.cards = computed(() =>
      [...new Map([...this.#stored(), ...this.#current()]).values()].flatMap((card) =>
        card?.isMerge ? { ...card, messageId: card.messageId ?? this.#owners.get(card.id) } : (card ?? []),
      ),
    );
    ref.ɵevents.subscribe((event) => untracked(() => this.#take(event)));
  }

  /** What a run left behind goes with the next run, whose nodes push it anew, and stays on its own branch. */
  #current(): Overlay['cards'] {
    const { cards, leftBy } = this.#overlay();
    // A ref's signals are empty from the moment that its user changes.
    if (!this.#ref.threadId()) return new Map();
    if (!leftBy) return cards;
    const isCurrent = (this.#ref.runId() ?? leftBy.runId) === leftBy.runId && this.#ref.branch() === leftBy.branch;
    return isCurrent ? cards : new Map();
  }

  #take(event: StreamEvent | null): void {
    if (!event) {
      this.#owners.clear();
      this.#overlay.set({ cards: new Map() });
    } else if (event.event === 'end') this.#end(event.data as RunOutcome);
    else if (event.event.startsWith('custom')) this.#write(uiWritesIn([event.data]));
    else if (event.event === 'updates') this.#write(this.#correctionsIn(event.data));
  }

  /** A node may return a write to a card without sending an event for it. */
  #correctionsIn(update: unknown): UiWrite[] {
    const outputs = Object.values(isRecord(update) ? update : {}).flatMap(toList);
    const cards = this.#current();
    return outputs
      .filter(isRecord)
      .flatMap((output) => uiWritesIn(getOwn(output, this.#stateKey)))
      .filter(({ id }) => cards.has(id));
  }

  #write(writes: UiWrite[]): void {
    if (!writes.length) return;
    const cards = this.#current();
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
    this.#overlay.set({ cards: new Map(unstored), leftBy: { runId, branch: this.#ref.branch() } });
  }

  #isStored(id: string, card: Card | undefined): boolean {
    const stored = this.#stored().get(id);
    return stored?.name === card?.name && isEqual(stored?.props, card?.props);
  }
}
