// A checkpoint, and the record that stores it. This is stored data: see docs/stored-data.md.
import { ɵisEqual, ɵisRecord, ɵtoList, ɵuuid } from 'stream-resource';
import { applyPatch, diff } from '../wire/json-patch';
import type { Question } from '../wire/questions';
import type { Conversation, Message, Values } from '../wire/types';

export const FORMAT = 1;

/** How a checkpoint came about, and what it waits for. */
export interface Standing {
  /** Absent for a write. */
  runId?: string | undefined;
  /** The `threadId` under which the server knows this branch, if it is not the thread's own. */
  branchId?: string | undefined;
  /** The run has not finished: it is under way, was stopped, or has failed with `error`. */
  unfinished?: boolean | undefined;
  error?: string | undefined;
  questions?: readonly Question[] | undefined;
  /** By question. They are held until every question has one, and then until the server has acted on them. */
  answers?: Values | undefined;
}

export interface Checkpoint extends Conversation, Standing {
  id: string;
  parent: Checkpoint | undefined;
}

/** Where every thread starts. It is not stored. */
export const ROOT: Checkpoint = { id: '0', parent: undefined, messages: [], state: {}, usage: {}, subagentCalls: {} };

/** A stretch of the parent's messages. */
type Range = [start: number, end: number];

/** Ids sort by age, also if the clock is set back, and no two tabs make the same. */
export function idAfter(newest: string): string {
  return `${String(Math.max(Date.now(), timeOf(newest) + 1)).padStart(15, '0')}-${ɵuuid().slice(0, 8)}`;
}

export function timeOf(id: string): number {
  return parseInt(id);
}

export function pendingQuestions({ questions, answers }: Standing): Question[] {
  return (ɵtoList(questions).filter(ɵisRecord) as unknown as Question[]).filter(
    ({ id }) => !Object.hasOwn(answers ?? {}, id),
  );
}

/** Holds only what the checkpoint adds to its parent. */
export function toRecord(checkpoint: Checkpoint): Values {
  const {
    id: _id,
    parent = ROOT,
    messages,
    state: _state,
    usage: _usage,
    subagentCalls: _calls,
    ...standing
  } = checkpoint;
  const positions = new Map(parent.messages.map(({ id }, at) => [id, at]));
  const parts: (Range | Message)[] = [];
  for (const message of messages) {
    const last = parts.at(-1);
    const at = positions.get(message.id);
    if (Array.isArray(last) && ɵisEqual(parent.messages[last[1]], message)) last[1]++;
    else parts.push(at !== undefined && ɵisEqual(parent.messages[at], message) ? [at, at + 1] : message);
  }
  return { ...standing, parent: parent.id, messages: parts, patch: diff(documentOf(parent), documentOf(checkpoint)) };
}

/** Throws for a record that is damaged. */
export function fromRecord(id: string, record: Values, parent: Checkpoint): Checkpoint {
  const { v: _version, messages: parts, patch, ...standing } = record;
  const messages = (parts as (Range | Message)[]).flatMap((part) =>
    Array.isArray(part) ? parent.messages.slice(...part) : part,
  );
  const document = applyPatch(documentOf(parent), patch as unknown[]) as Omit<Conversation, 'messages'>;
  const checkpoint: Checkpoint = { ...standing, ...document, id, parent, messages };
  const { usage, subagentCalls, questions = [], answers = {} } = checkpoint;
  const calls = (parts as Message[]).flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.function));
  if (
    ![usage, subagentCalls, answers, ...(parts as unknown[]).filter(isNoRange), ...questions, ...calls].every(ɵisRecord)
  ) {
    throw new TypeError('a field has the wrong type');
  }
  return checkpoint;
}

function isNoRange(part: unknown): boolean {
  return !Array.isArray(part);
}

function documentOf({ state, usage, subagentCalls }: Conversation): Values {
  return { state, usage, subagentCalls };
}
