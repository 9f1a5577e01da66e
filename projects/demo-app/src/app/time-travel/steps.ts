import type { BaseMessage, ThreadState } from 'stream-resource';
import type { ChatState } from '../chat/chat-agent';

type Snapshot = ThreadState<Partial<ChatState>>;

/** A checkpoint, with its place in the drawing of the tree. */
export interface Step {
  id: string;
  snapshot: Snapshot;
  parent: Step | undefined;
  row: number;
  lane: number;
  /** What wrote it: a node, or the user. */
  author: string;
  changes: Change[];
}

export interface Change {
  kind: 'added' | 'removed' | 'changed';
  /** A message's type, or a key of the state. */
  subject: string;
  text: string;
}

/** A first child stays in its parent's lane, and each fork opens a new one. */
export function toSteps(oldestFirst: readonly Snapshot[]): Step[] {
  const steps = new Map<unknown, Step>();
  const continued = new Set<Step>();
  let lanes = 0;
  for (const snapshot of oldestFirst) {
    const id = snapshot.checkpoint.checkpoint_id ?? '';
    const parent = steps.get(snapshot.parent_checkpoint?.checkpoint_id);
    const lane = parent && !continued.has(parent) ? parent.lane : lanes++;
    if (parent) continued.add(parent);
    // Where the parent is on a page that has not been loaded, there is nothing to compare with.
    const changes =
      parent || !snapshot.parent_checkpoint ? changesBetween(parent?.snapshot.values ?? {}, snapshot.values) : [];
    steps.set(id, { id, snapshot, parent, row: steps.size, lane, author: authorOf(snapshot, parent), changes });
  }
  return [...steps.values()];
}

/** The loaded step, at or before this one, that added a message. */
export function originOf(step: Step, message: BaseMessage): Step {
  const { parent } = step;
  return parent?.snapshot.values.messages?.some(({ id }) => id === message.id) ? originOf(parent, message) : step;
}

function authorOf({ metadata }: Snapshot, parent: Step | undefined): string {
  const source = metadata?.source ?? 'loop';
  return source === 'loop' ? [...new Set(parent?.snapshot.next)].join(', ') || 'step' : source;
}

function changesBetween(before: Snapshot['values'], after: Snapshot['values']): Change[] {
  const { messages: oldMessages = [], ...oldRest } = before;
  const { messages = [], ...rest } = after;
  const old = new Map(Object.entries(oldRest));
  return [
    ...missingFrom(messages, oldMessages).map((message) => describe('removed', message)),
    ...missingFrom(oldMessages, messages).map((message) => describe('added', message)),
    ...Object.entries(rest)
      .map(([subject, value]): Change => ({ kind: 'changed', subject, text: JSON.stringify(value) }))
      .filter(({ subject, text }) => text !== JSON.stringify(old.get(subject))),
  ];
}

function missingFrom(list: readonly BaseMessage[], candidates: readonly BaseMessage[]): BaseMessage[] {
  const texts = new Map(list.map((message) => [message.id ?? message.key, summarize(message)]));
  return candidates.filter((message) => texts.get(message.id ?? message.key) !== summarize(message));
}

function describe(kind: Change['kind'], message: BaseMessage): Change {
  return { kind, subject: message.type, text: summarize(message) };
}

export function summarize({ text, tool_calls = [] }: BaseMessage): string {
  return [text, ...tool_calls.map(({ name, args }) => `${name}(${JSON.stringify(args)})`)].filter(Boolean).join('\n');
}
