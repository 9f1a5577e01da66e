import type { Draft } from '../../state/draft';
import { type Delivery, type DeliveryStep, nextDelivery, runIdOf } from './delivery';
import type { Intent } from './intent';

/** One thing that the user has asked of the thread, and its fate over all its tries. */
export class Submission {
  #delivery: Delivery;
  #left: readonly Draft[] = [];

  /** @param runId For a run that is joined. */
  constructor(
    readonly intent: Intent,
    runId?: string,
  ) {
    this.#delivery = runId ? { state: 'accepted', runId } : { state: 'unsent' };
  }

  get delivery(): Delivery {
    return this.#delivery;
  }

  get runId(): string | undefined {
    return runIdOf(this.#delivery);
  }

  /** We have seen the server store its input. */
  get isStored(): boolean {
    return this.#delivery.state === 'stored' || this.#delivery.state === 'cut-short';
  }

  /** It has a run, of whose end we have not heard. */
  get isGoing(): boolean {
    const { state } = this.#delivery;
    return (state === 'accepted' || state === 'stored') && !!this.runId;
  }

  get mayBeGoing(): boolean {
    return this.isGoing || this.#delivery.state === 'in-doubt';
  }

  /** The messages that its last try left unfinished. */
  get left(): readonly Draft[] {
    return this.#left;
  }

  /** The keys of the rows that show its input. */
  get rowKeys(): string[] {
    return [...this.intent.messages, ...this.#left.filter(({ source }) => !source)].map(({ key }) => key);
  }

  advance(step: DeliveryStep): void {
    this.#delivery = nextDelivery(this.#delivery, step);
  }

  leave(drafts: readonly Draft[]): void {
    this.#left = drafts.filter(({ isPaused }) => !isPaused);
  }
}
