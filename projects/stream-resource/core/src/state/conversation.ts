import { type BaseMessage, filterKeys, type Snapshot, toList, type Values } from 'stream-resource/internal';
import {
  idOf,
  share,
  shareWithin,
  tasksOf,
  toMessage,
  waitingTasksOf,
  withinAny,
} from 'stream-resource/internal/client';
import { Draft } from './draft';
import { Keys } from './keys';
import { Overlay } from './overlay';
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

  /** The graph is at work on the input that is being sent, though no state holds it. */
  accept(): void {
    for (const draft of this.overlay.live.filter(({ source, isPaused }) => !source && !isPaused)) {
      draft.isAccepted = true;
      draft.mark('done');
    }
  }

  /** Takes what such a graph has returned. The input stays if that lacks it, and if it has no messages, so do the answers. */
  commitResult(result: Values): void {
    const { overlay } = this;
    const previous = this.transcript.messages;
    const keepsAll = !this.#rawIn(result).length && overlay.live.some((draft) => draft.isAccepted);
    this.commit(result);
    // The graph's own whole messages only repeat what it saves, which may be of earlier turns.
    const isAnswer = ({ source, isVisible }: Draft): boolean =>
      isVisible && !!(source?.fromModel || source?.task.includes('|'));
    const left = overlay.live.filter((draft) => draft.isAccepted || (keepsAll && isAnswer(draft)));
    if (!left.length) return;
    const { messages } = this.transcript;
    for (const draft of left) draft.mark('done');
    overlay.kept.add(left, previous);
    overlay.kept.follow(previous, messages, new Set(messages.map(({ key }) => key)));
  }

  /** Takes the values of a fetched state, which hold nothing from the tasks that it lists as unfinished. */
  adopt(snapshot: Snapshot): void {
    let { values } = snapshot;
    const tasks = tasksOf(snapshot);
    const [isListed, isUnfinished] = [withinAny(tasks), withinAny(tasks.filter(({ writes }) => !writes))];
    const messages = values[this.messagesKey];
    // A thread that arrives in one piece would otherwise hold each message's metadata and empty fields apart.
    if (Array.isArray(messages) && !this.transcript.raw.length) {
      values = { ...values, [this.messagesKey]: shareWithin(messages) };
    }
    this.commit(values, ({ source }) => !isUnfinished(source?.task));
    // Where events were missed, a draft can be left from a step or an attempt before the one that has paused.
    for (const draft of waitingTasksOf(snapshot).length ? this.overlay.live : []) {
      const namespace = draft.source?.task;
      draft.isInternal ||= !!namespace?.includes(':') && !isListed(namespace);
    }
    if (waitingTasksOf(snapshot).length) this.#recall(snapshot.input);
    this.#writers = tasks.flatMap(({ name, writes }) => toList(writes?.[this.messagesKey]).map(() => name));
  }

  /** Takes a change of the state in mid-step, which leaves the messages and the drafts as they are. */
  change(values: Values): void {
    const { messagesKey } = this;
    const next = { ...values };
    if (Object.hasOwn(this.values, messagesKey)) next[messagesKey] = this.values[messagesKey];
    this.values = share(this.values, next);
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

  /** Shows the input of a graph that has paused without storing it, unless this page has sent it. */
  #recall(input: Values = {}): void {
    if (this.overlay.live.some((draft) => draft.isAccepted)) return;
    const unstored = this.#rawIn(input).filter((raw) => !this.#has(raw));
    unstored.forEach((raw, at) => (this.hold(toMessage(raw, this.keys.of(idOf(raw))), at).isAccepted = true));
  }

  /** A submission that is tried again may have been stored the first time, and after a reload under another key. */
  #unstored(messages: readonly BaseMessage[]): BaseMessage[] {
    const stored = new Set(this.transcript.messages.map(({ key }) => key));
    return messages.filter(({ key, id }) => !stored.has(key) && this.transcript.indexOf(id) < 0);
  }

  #has(raw: unknown): boolean {
    return this.transcript.indexOf(idOf(raw)) >= 0;
  }

  #rawIn(values: Values): readonly unknown[] {
    return toList(values[this.messagesKey]);
  }
}
