import type { RunExtras, RunSettings } from '../../backend/run';
import { asString, type Values } from '../../protocol/json';
import type { BaseMessage } from '../../protocol/messages';
import type { GotoTarget, Interrupt, MultitaskStrategy } from '../../protocol/wire';
import type { Draft } from '../../state/draft';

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

export interface IntentBase {
  /** The sender's `config`, `context` and `threadMetadata` when it was made. */
  readonly defaults: RunSettings & { threadMetadata?: Values | undefined };
  readonly options: RunOptions;
  /** As the user gave it, for `queue()`. Absent on our own submissions, which the queue does not list. */
  readonly given?: Values | null;
  /** As it is sent: the input, or the update of a command. */
  readonly input: Values | null;
  /** Shown until the server has stored them. */
  readonly messages: readonly BaseMessage[];
}

export interface Answer extends IntentBase {
  readonly kind: 'answer';
  /** By interrupt id. Absent, like `questions`, on one that was given before the thread's interrupts were known. */
  readonly answers?: Values | undefined;
  readonly questions?: readonly Question[];
  /** Works the answers out, for a browser tool. */
  readonly compute?: (signal: AbortSignal) => Promise<Values>;
}

export interface Edit extends IntentBase {
  readonly kind: 'edit';
  /** The message, and then the earlier edits of it, one of which may have taken its place. */
  readonly targets: readonly BaseMessage[];
  readonly replacement: Values;
}

export interface Regeneration extends IntentBase {
  readonly kind: 'regenerate';
  /** Absent for the last turn. */
  readonly message: BaseMessage | undefined;
  /** The user's message of that turn, if it was on show. */
  readonly question: BaseMessage | undefined;
}

/** What the user asked for. It never changes. */
export type Intent =
  | (IntentBase & { readonly kind: 'send' | 'write' | 'join' })
  /** `replaces` holds the part of an answer that the last try left. */
  | (IntentBase & { readonly kind: 'continue'; readonly replaces?: readonly Draft[] })
  | Answer
  | Edit
  | Regeneration;

export function intentBase(defaults: IntentBase['defaults'], options: RunOptions = {}): IntentBase {
  return { defaults, options, input: null, messages: [] };
}

export function checkpointIdIn({ options: { checkpoint } }: Intent): string | undefined {
  return asString(typeof checkpoint === 'string' ? checkpoint : checkpoint?.checkpoint_id);
}

/** Whether it runs from an earlier checkpoint. */
export function isFork(intent: Intent): boolean {
  const { kind } = intent;
  return kind === 'edit' || kind === 'regenerate' || (kind !== 'write' && !!checkpointIdIn(intent));
}

/** Whether it carries on with the step that the thread stands before. */
export function isContinuation(intent: Intent): boolean {
  return (intent.kind === 'continue' || intent.kind === 'answer') && !isFork(intent);
}

/** The ids of the interrupts that it answers, as far as they are known. `undefined` if it is no answer. */
export function answeredBy(intent: Intent): string[] | undefined {
  if (intent.kind !== 'answer') return undefined;
  return intent.answers ? Object.keys(intent.answers) : [intent.options.interruptId ?? []].flat();
}

/** What a run hands on to the one that carries it on unasked. */
export function lastingOptions({ options }: Intent): RunOptions {
  const { config, context, metadata, interruptBefore, interruptAfter, durability } = options;
  return { config, context, metadata, interruptBefore, interruptAfter, durability };
}
