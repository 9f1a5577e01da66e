// What can happen to an outbox, and what `step()` asks for in return. docs/architecture.md has the state chart.
import type { BaseMessage, RunOutcome, StreamResourceError, Values } from 'stream-resource/internal';
import type { DeliveryStep } from './delivery';
import type { DraftFile, Entry, Row, Submission, ToolResult, ValueEdit } from './entry';

export type SubmissionEvent =
  /** The user has asked for it. It replaces their earlier decisions on the same matter. */
  | { type: 'decided'; entry: Submission }
  /** A new entry, or a failed one that is tried again, starts to wait. */
  | { type: 'queued'; entry: Submission; isFirst?: boolean }
  /** Its turn has come. `as` is what it has become by then, such as a continuation in place of a stopped send. */
  | { type: 'started'; id: string; as: Submission }
  | { type: 'delivered'; id: string; step: DeliveryStep }
  /** The thread was not as we thought, so it waits again, ahead of all others. */
  | { type: 'postponed'; id: string }
  | {
      type: 'ended';
      id: string;
      status: RunOutcome['status'];
      /** Nothing is left to retry, as after a rollback. */
      isFinal: boolean;
      guessed?: readonly string[] | undefined;
      /** The entries that wait go on waiting, though it has failed. */
      holdsQueue: boolean;
    }
  /** These will not start. With `isFinal`, they are not kept for a retry. */
  | { type: 'refused'; ids: readonly string[]; outcome: RunOutcome; isFinal?: boolean }
  /** A run that this page did not start has taken the thread. `lost` stands for it if it is not followed. */
  | { type: 'overtaken'; lost?: Submission };

export type EditEvent =
  /** `seen` is the server's value, as the user was shown it. */
  | { type: 'typed'; edit: Pick<ValueEdit, 'id' | 'key' | 'value' | 'asNode'>; seen: unknown }
  /** A request that holds `value` is about to go out. */
  | { type: 'saving'; id: string; value: unknown }
  /** `typed` is what the user had set, and `value` the same as JSON. */
  | { type: 'saved'; id: string; typed: unknown; value: unknown }
  | { type: 'save-failed'; id: string; error: StreamResourceError | undefined; sent: ValueEdit['sent'] | undefined }
  /** The user keeps their own value over `theirs`. */
  | { type: 'kept'; id: string; theirs: unknown }
  | { type: 'fetched'; values: Values };

export type OutboxEvent =
  | SubmissionEvent
  | EditEvent
  | { type: 'drafted'; id: string; text: string }
  | { type: 'noted'; entry: DraftFile | ToolResult }
  /** The rows of `messages()` that the server lacks, as they now stand. */
  | { type: 'placed'; rows: readonly Row[] }
  /** From storage, or from another thread. Submissions are left to the user. */
  | { type: 'restored'; entries: readonly Entry[] }
  | { type: 'discarded'; ids: readonly string[] };

export type Effect =
  | { type: 'save'; entry: Entry }
  | { type: 'delete'; id: string }
  /** Resolves the promise of a submission that has not started. */
  | { type: 'resolve'; id: string; outcome: RunOutcome }
  /** Adds them to `messages()` as failed. */
  | { type: 'show'; messages: readonly BaseMessage[] }
  /** Takes a submission's rows out of `messages()`, and its error out of `error()`. */
  | { type: 'withdraw'; id: string; keys: readonly string[] };
