import type { Snapshot } from '../../backend/snapshot';
import type { StreamResourceError } from '../../protocol/error';
import type { RunOutcome } from '../../protocol/progress';
import type { Interrupt } from '../../protocol/wire';
import type { Member } from '../member';
import type { Submission } from './submission';

/** One try of a submission, from the queue to its outcome. */
export interface Turn {
  readonly submission: Submission;
  readonly sender: Member;
  readonly outcome: Promise<RunOutcome>;
  resolve(outcome: RunOutcome): void;
  readonly isRetry?: boolean;
  /** The pause that the user saw when they made it, and so means to pass by. Empty for a breakpoint. */
  readonly passes?: readonly Interrupt[] | undefined;
  /** It has met a thread that was not as we thought, and goes again now that the view has caught up. */
  readonly conflict?: StreamResourceError;
  /** For a write that replaces a value: whether the server's newest state is one that it may go over. */
  readonly expects?: (head: Snapshot) => boolean;
  /** For a run that a restore found: the state that was fetched beside it, and the interrupts that the run answers. */
  readonly found?: { snapshot: Snapshot; answered: string[] | undefined };
}

export function createTurn(submission: Submission, sender: Member, fields?: Partial<Turn>): Turn {
  let resolve!: Turn['resolve'];
  const outcome = new Promise<RunOutcome>((given) => (resolve = given));
  return { submission, sender, outcome, resolve, ...fields };
}
