// What a thread's outbox holds: all that the user has given or seen, and the server has not stored. Entries are plain
// data, and only `step()` changes them.
import type {
  BaseMessage,
  ContentBlock,
  GotoTarget,
  Interrupt,
  MultitaskStrategy,
  RunExtras,
  RunSettings,
  StreamResourceError,
  Values,
} from 'stream-resource/internal';
import type { MessageName, PlacedRow } from '../../state/kept';
import type { Delivery } from './delivery';

export type Entry = Submission | ValueEdit | TextDraft | DraftFile | Row | ToolResult;
export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;

/** `SubmitOptions`, without the state's type. */
export interface RunOptions extends RunSettings, RunExtras {
  resume?: unknown;
  interruptId?: string;
  command?: { resume?: unknown; update?: Values; goto?: GotoTarget | readonly GotoTarget[] };
  checkpoint?: string | { checkpoint_id?: string | null } | null;
  multitaskStrategy?: MultitaskStrategy;
  optimisticValues?: Values;
  asNode?: string;
}

/** An interrupt as it stood when it was answered. Servers use an id again, so that alone does not name it. */
export interface Question extends Interrupt {
  /** It is its task's first. `false` also where that is not known. */
  isFirst: boolean;
}

/** The interrupts at which a thread stands: an empty list at a breakpoint, and `undefined` if it is not paused. */
export type Pause = readonly Interrupt[] | undefined;

export interface SubmissionBase {
  readonly id: string;
  /** The ref's `config`, `context` and `threadMetadata` when the user asked for it. */
  readonly defaults: RunSettings & { threadMetadata?: Values | undefined };
  readonly options: RunOptions;
  /** As the user gave it, for `queue()`. Absent on what the library submits itself, such as a browser tool's result. */
  readonly given?: Values | null;
  /** As it is sent: the input, or the update of a command. */
  readonly input: Values | null;
  /** The input's new messages, which show until the server has stored them. */
  readonly messages: readonly BaseMessage[];
  /** `retry()` repeats one that is `failed`. The user has moved on from one that is `aside`. */
  readonly state: 'waiting' | 'active' | 'failed' | 'aside';
  readonly delivery: Delivery;
  readonly isRetry?: boolean;
  /** The approval that was on screen when the user asked for it, and that it may therefore cancel. */
  readonly passes?: Pause;
  /** The keys of rows that `optimisticValues` added for it. */
  readonly guessed?: readonly string[];
  /** For a fork: what the user saved after its checkpoint. These become edits again once the fork is stored. */
  readonly keeps?: readonly Pick<ValueEdit, 'key' | 'value' | 'base'>[] | undefined;
}

/** One thing that is asked of the server. */
export type Submission = SubmissionBase &
  (
    | { readonly kind: 'send' | 'write' | 'join' }
    | {
        readonly kind: 'continue';
        /** The checkpoint that was on screen. */
        readonly follows?: string | undefined;
        /** The keys of the partial answers that its run writes anew. */
        readonly replaces?: readonly string[];
      }
    | {
        readonly kind: 'answer';
        /** By interrupt id. Absent, like `questions`, if it was given before the thread's interrupts were known. */
        readonly answers?: Values | undefined;
        readonly questions?: readonly Question[];
      }
    /** The edited message, and then earlier edits of it, one of which may have taken its place. */
    | { readonly kind: 'edit'; readonly targets: readonly MessageName[] }
    /** `message` is absent for the last turn. `question` is the user's message of that turn, if it was on screen. */
    | { readonly kind: 'regenerate'; readonly message?: MessageName; readonly question?: MessageName }
  );

export type Answer = EntryOf<'answer'>;
export type Revision = EntryOf<'edit' | 'regenerate'>;

/** What the user has set one key of the state to, through `sharedState()`. */
export interface ValueEdit {
  readonly kind: 'value';
  readonly id: string;
  readonly key: string;
  readonly value: unknown;
  /** The server's value that the user started from, or last chose to replace. */
  readonly base: unknown;
  /** Values that have gone out since, and may have arrived. */
  readonly sent: readonly unknown[];
  /** Why the last save failed. It is not stored. */
  readonly error?: StreamResourceError | undefined;
  readonly asNode?: string | undefined;
}

/** The message that the user is writing. */
export interface TextDraft {
  readonly kind: 'draft';
  readonly id: string;
  readonly text: string;
}

/** A file of that message. It has no `block` until it has been read or uploaded. */
export interface DraftFile {
  readonly kind: 'file';
  readonly id: string;
  readonly name: string;
  readonly block?: ContentBlock | undefined;
}

/** A row of `messages()` that the server lacks: a stopped answer, or unsent input. Its id is the row's key. */
export interface Row extends PlacedRow {
  readonly kind: 'row';
  readonly id: string;
}

/** What a browser tool has returned. It is kept until the agent has it, so that the tool runs only once. */
export interface ToolResult {
  readonly kind: 'result';
  readonly id: string;
  readonly interruptId: string;
  readonly value: unknown;
}

export function isSubmission(entry: Entry): entry is Submission {
  return 'delivery' in entry;
}

/** Whether it is part of the message that the user is writing. */
export function isTyped({ kind }: Entry): boolean {
  return kind === 'draft' || kind === 'file';
}

export function ofKind<Kind extends Entry['kind']>(entries: readonly Entry[], kind: Kind): EntryOf<Kind>[] {
  return entries.filter((entry): entry is EntryOf<Kind> => entry.kind === kind);
}
