import type { Conversation } from '../conversation/types';
import { applyChange, type Checkpoint, EMPTY } from './checkpoint';

/** Enough for the checkpoints of the last turn, which are read again when it ends. */
const REMEMBERED = 8;

/** The conversation at each checkpoint. Only the last few are kept, since all of them would grow with the square. */
export class Contents {
  /** The least recently used first. */
  readonly #recent = new Map<Checkpoint, Conversation>();

  /** Throws if a checkpoint's change does not apply. */
  of(checkpoint: Checkpoint): Conversation {
    const unknown: Checkpoint[] = [];
    let at: Checkpoint | undefined = checkpoint;
    for (; at && !this.#recent.has(at); at = at.parent) unknown.push(at);
    const conversation = unknown.reduceRight(applyChange, at ? this.#recent.get(at)! : EMPTY);
    this.remember(checkpoint, conversation);
    return conversation;
  }

  remember(checkpoint: Checkpoint, conversation: Conversation): void {
    this.#recent.delete(checkpoint);
    this.#recent.set(checkpoint, conversation);
    if (this.#recent.size > REMEMBERED) this.#recent.delete(this.#recent.keys().next().value!);
  }
}
