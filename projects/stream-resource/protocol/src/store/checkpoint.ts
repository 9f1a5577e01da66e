// A checkpoint, and the record that stores it. This is stored data: see docs/stored-data.md.
import { diff } from '../conversation/diff';
import { applyPatch } from '../conversation/json-patch';
import type { Question } from '../conversation/questions';
import type { Conversation, ProtocolMessage as Message } from '../conversation/types';
import { isEqual, isRecord, toList, uuid, type Values } from '../engine';

/** How a checkpoint came about, and what it waits for. */
export interface Standing {
  /** Absent for a write. */
  runId?: string | undefined;
  /** The id under which the server knows this branch, if it is not the thread's own. */
  branchId?: string | undefined;
  /** The run has not finished: it is under way, was `stopped`, or has failed with `error`. */
  unfinished?: boolean | undefined;
  stopped?: boolean | undefined;
  error?: string | undefined;
  questions?: readonly Question[] | undefined;
  /** By question. They are held until every question has one, and then until the server has acted on them. */
  answers?: Values | undefined;
}

/** A stretch of the parent's messages. */
type Range = [start: number, end: number];

/** How a conversation differs from its parent's. */
export interface CheckpointChange {
  messages: readonly (Range | Message)[];
  patch: readonly unknown[];
}

/** It holds only its change, in memory as in storage. `LocalThread.contentOf()` gives its conversation. */
export interface Checkpoint extends Standing, CheckpointChange {
  id: string;
  parent: Checkpoint | undefined;
}

/** Where every thread starts. It is not stored. */
export const ROOT: Checkpoint = { id: '0', parent: undefined, messages: [], patch: [] };
export const EMPTY: Conversation = { messages: [], state: {}, usage: {}, subagentCalls: {} };

/** Ids sort by age, also if the clock is set back, and no two tabs make the same. */
export function idAfter(newest: string): string {
  return `${String(Math.max(Date.now(), timeOf(newest) + 1)).padStart(15, '0')}-${uuid().slice(0, 8)}`;
}

export function timeOf(id: string): number {
  return parseInt(id);
}

export function pendingQuestions({ questions, answers }: Standing): Question[] {
  return (toList(questions).filter(isRecord) as unknown as Question[]).filter(
    ({ id }) => !Object.hasOwn(answers ?? {}, id),
  );
}

export function changeBetween(before: Conversation, after: Conversation): CheckpointChange {
  let positions: Map<string, number> | undefined;
  let range: Range | undefined = [0, 0];
  const messages: (Range | Message)[] = [range];
  for (const message of after.messages) {
    if (range && isEqual(before.messages[range[1]], message)) range[1]++;
    else {
      const at = (positions ??= new Map(before.messages.map(({ id }, index) => [id, index]))).get(message.id) ?? -1;
      range = isEqual(before.messages[at], message) ? [at, at + 1] : undefined;
      messages.push(range ?? message);
    }
  }
  return { messages, patch: diff(documentOf(before), documentOf(after)) };
}

/** Throws for a change that does not apply. */
export function applyChange(before: Conversation, { messages: parts, patch }: CheckpointChange): Conversation {
  const pieces = parts.map((part) => (Array.isArray(part) ? before.messages.slice(...part) : [part]));
  // One call for each 1,000 pieces: `flat()` is slow on a long thread, and a call takes only so many arguments.
  let messages: Message[] = [];
  for (let at = 0; at < pieces.length; at += 1000) messages = messages.concat(...pieces.slice(at, at + 1000));
  const conversation = { ...(applyPatch(documentOf(before), patch) as Conversation), messages };
  if (!isRecord(conversation.usage) || !isRecord(conversation.subagentCalls)) throw wrongType();
  return conversation;
}

export function toRecord({ id: _id, parent = ROOT, ...fields }: Checkpoint): Values {
  return { ...fields, parent: parent.id };
}

/** Throws for a record that is damaged. */
export function fromRecord(id: string, { v: version, ...fields }: Values, parent: Checkpoint): Checkpoint {
  const checkpoint = { ...fields, id, parent } as Checkpoint;
  const { questions = [], answers = {} } = checkpoint;
  const messages = checkpoint.messages.filter((part): part is Message => !Array.isArray(part));
  const calls = messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.function));
  if (![answers, ...messages, ...questions, ...calls].every(isRecord)) throw wrongType();
  // Format 1 told this by the form alone.
  for (const question of version === 1 ? questions : []) question.blocksInput = /graph|event/.test(question.form);
  return checkpoint;
}

function wrongType(): TypeError {
  return new TypeError('a field has the wrong type');
}

function documentOf({ state, usage, subagentCalls }: Conversation): Values {
  return { state, usage, subagentCalls };
}
