import type { Snapshot } from '../backend/snapshot';
import { filterKeys, toList, type Values } from '../protocol/json';
import type { BaseMessage } from '../protocol/messages';
import { Draft } from './draft';
import { Keys } from './keys';
import { idOf } from './message';
import { Overlay } from './overlay';
import { share, shareWithin } from './share';
import { isWithin, tasksOf, waitingTasksOf } from './tasks';
import { Transcript } from './transcript';

/** The root graph's committed state, and what lies over it until the server commits again. */
export class Conversation {
  /** As the server wrote them. */
  values: Values = {};
  transcript = new Transcript();
  readonly keys = new Keys();
  readonly overlay = new Overlay(this.keys);
  /** The node that wrote each of the fetched state's last messages, in a step that has not ended. */
  #writers: string[] = [];
  #optimistic: { values: Values; transcript: Transcript } | undefined;

  constructor(readonly messagesKey: string) {}

  get shownValues(): Values {
    return (this.#optimistic ?? this).values;
  }

  /** The committed messages with those that were left behind: all that comes before the step in flight. */
  get base(): BaseMessage[] {
    return this.overlay.kept.mergeInto((this.#optimistic ?? this).transcript.messages);
  }

  /** Shows messages as being sent, and `values` in place of the state, until the next snapshot. */
  send(messages: readonly BaseMessage[], values?: Values): void {
    const keys = new Set(messages.map(({ key }) => key));
    if (messages.some(({ key }) => !this.overlay.has(key))) this.overlay.kept.anchor(this.transcript.messages);
    this.overlay.kept.remove(({ key }) => keys.has(key));
    for (const message of this.#unstored(messages)) this.overlay.add(Draft.of(message));
    if (!values) return;
    const shared = share(this.values, values);
    const known = this.#rawIn(shared).filter((raw, at) => raw === this.transcript.raw[at] || this.#has(raw));
    this.#optimistic = { values: shared, transcript: this.transcript.next(known, this.keys) };
  }

  /** Shows messages that were never sent. */
  shelve(messages: readonly BaseMessage[]): void {
    const drafts = this.#unstored(messages)
      .filter(({ key }) => !this.overlay.has(key))
      .map((message) => Draft.of(message));
    for (const draft of drafts) draft.mark('failed');
    if (drafts.length) this.overlay.kept.anchor(this.transcript.messages);
    this.overlay.kept.add(drafts, this.transcript.messages);
  }

  dropOptimistic(): void {
    this.#optimistic = undefined;
  }

  /** Takes a later state of the same branch. Drafts that it holds hand over their keys; the others stay. */
  commit(snapshot: Values, mayBeIn = (_: Draft): boolean => true): void {
    // What was guessed right keeps its identity too.
    this.values = share(this.values, share(this.#optimistic?.values, snapshot));
    this.transcript = this.overlay.handOver(this.transcript, this.#rawIn(this.values), mayBeIn);
  }

  /** Takes the values of a fetched state, which hold nothing from the tasks that it lists as unfinished. */
  adopt(snapshot: Snapshot): void {
    let { values } = snapshot;
    const tasks = tasksOf(snapshot);
    const unfinished = tasks.filter(({ writes }) => !writes);
    const messages = values[this.messagesKey];
    // A thread that arrives in one piece would otherwise hold each message's metadata and empty fields apart.
    if (Array.isArray(messages) && !this.transcript.raw.length) {
      values = { ...values, [this.messagesKey]: shareWithin(messages) };
    }
    this.commit(values, ({ source }) => !unfinished.some((task) => isWithin(source?.task, task)));
    // Where events were missed, a draft can be left from a step or an attempt before the one that has paused.
    for (const draft of waitingTasksOf(snapshot).length ? this.overlay.live : []) {
      const namespace = draft.source?.task;
      draft.isInternal ||= !!namespace?.includes(':') && !tasks.some((task) => isWithin(namespace, task));
    }
    this.#writers = tasks.flatMap(({ name, writes }) => toList(writes?.[this.messagesKey]).map(() => name));
  }

  /** Takes a change of the state in mid-step, which leaves the messages and the drafts as they are. */
  change(values: Values): void {
    const messages = filterKeys(this.values, (key) => key === this.messagesKey);
    this.values = share(this.values, { ...values, ...messages });
  }

  /** Takes the state of another branch. */
  jump(snapshot: Values): void {
    this.overlay.remove((draft) => draft.isPaused);
    this.overlay.confirm();
    this.values = share(this.values, snapshot);
    this.transcript = this.transcript.next(this.#rawIn(this.values), this.keys);
  }

  /** Drops what is shown from position `end` of `base` on, but for input that is still to be sent. */
  cut(end: number): void {
    const dropped = new Set(this.base.slice(end).map(({ key }) => key));
    const raw = this.transcript.raw.filter((_, at) => !dropped.has(this.transcript.messages[at]!.key));
    this.overlay.remove((draft) => draft.isPaused);
    this.overlay.kept.remove(({ key, source }) => !!source && dropped.has(key));
    this.commit({ ...this.values, [this.messagesKey]: raw }, () => false);
  }

  /** Returns a function that brings the committed state, and what was left behind in it, back to this moment. */
  save(): () => void {
    const { values, transcript, overlay } = this;
    const paused = overlay.live.filter((draft) => draft.isPaused);
    const restoreKept = overlay.kept.save(transcript.messages);
    return () => {
      this.values = values;
      this.transcript = transcript;
      restoreKept();
      overlay.remove((draft) => draft.isPaused);
      paused.forEach((draft, at) => overlay.add(draft, at));
    };
  }

  /**
   * Takes a resumed run's first snapshot, which lacks what finished siblings wrote in the paused step. Those writes
   * stay, unless `update` overrules them.
   */
  resume(snapshot: Values, writes: readonly Values[], update: Values = {}): void {
    const { values, transcript, messagesKey } = this;
    const isWritten = (key: string): boolean =>
      key !== messagesKey && !Object.hasOwn(update, key) && writes.some((write) => Object.hasOwn(write, key));
    this.commit({ ...snapshot, ...filterKeys(values, isWritten) });
    const stored = new Set(this.transcript.messages.map(({ key }) => key));
    const overruled = new Set(toList(update[messagesKey]).map(idOf));
    transcript.messages
      .slice(transcript.messages.findLastIndex(({ key }) => stored.has(key)) + 1)
      .filter(({ id }) => !id || !overruled.has(id))
      .forEach((message, at, { length }) => (this.hold(message, at).rank = this.#writers.at(at - length) ?? ''));
  }

  /** Shows a message that a paused step wrote, until that step ends. */
  hold(message: BaseMessage, at?: number, source?: Draft['source']): Draft {
    const draft = Draft.of(message, source);
    draft.isPaused = true;
    if (!this.overlay.has(message.key)) this.overlay.add(draft, at);
    return draft;
  }

  /** A submission that is tried again may have been stored the first time. */
  #unstored(messages: readonly BaseMessage[]): BaseMessage[] {
    return messages.filter(({ key }) => !this.transcript.messages.some((stored) => stored.key === key));
  }

  #has(raw: unknown): boolean {
    return this.transcript.indexOf(idOf(raw)) >= 0;
  }

  #rawIn(values: Values): readonly unknown[] {
    return toList(values[this.messagesKey]);
  }
}
