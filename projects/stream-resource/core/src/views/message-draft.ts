import { computed, isSignal, type Signal, untracked, type WritableSignal } from '@angular/core';
import { type ContentBlock, uuid } from 'stream-resource/internal';
import { haveSameItems } from 'stream-resource/internal/client';
import type { LiveThread } from '../thread/live-thread';
import { ofKind } from '../thread/outbox/entry';
import type { OutboxEvent } from '../thread/outbox/events';
import { type AnyStreamResourceRef, bindingOf, entriesOf, type Ref } from './view';

type Agent = AnyStreamResourceRef | Signal<AnyStreamResourceRef>;

/**
 * The message that the user is writing. Each thread has its own, which outlasts a reload, and `<sr-composer>` shows the
 * same. It works with `[(ngModel)]`. Set it to `''` when you submit it.
 *
 * ```ts
 * readonly draft = messageDraft(this.agent);
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 */
export function messageDraft(agent: Agent): WritableSignal<string> {
  const read = (): string => ofKind(entriesOf(refIn(agent)), 'draft')[0]?.text ?? '';
  const update = (change: (text: string) => string): void =>
    onThread(agent, (thread) => report(thread, { type: 'drafted', id: uuid(), text: change(read()) ?? '' }));
  const readonly = computed(read);
  const members = { set: (text: string) => update(() => text), update, asReadonly: () => readonly };
  return Object.assign(computed(read), members) as WritableSignal<string>;
}

/** The files of that message, for the composer. One has no `block` until it has been read or uploaded. */
export interface DraftFiles {
  readonly list: Signal<readonly { id: string; name: string; block?: ContentBlock | undefined }[]>;
  /**
   * The file goes to the thread that is open now, also if the user leaves it meanwhile. `signal` aborts if they remove
   * the file or sign out. Otherwise this rejects if `load` does.
   */
  attach(name: string, load: (signal: AbortSignal) => Promise<ContentBlock>): Promise<void>;
  remove(files: readonly { id: string }[]): void;
}

/** By entry, since another composer than the one that began an upload may remove its file. */
const uploads = /* @__PURE__ */ new WeakMap<object, AbortController>();

export function draftFiles(agent: Agent): DraftFiles {
  return {
    list: computed(() => ofKind(entriesOf(refIn(agent)), 'file'), { equal: haveSameItems }),
    attach: async (name, load) => onThread(agent, (thread) => attach(thread, name, load)),
    remove: (files) => {
      for (const file of files) uploads.get(file)?.abort();
      onThread(agent, (thread) => report(thread, { type: 'discarded', ids: files.map(({ id }) => id) }));
    },
  };
}

async function attach(thread: LiveThread, name: string, load: Parameters<DraftFiles['attach']>[1]): Promise<void> {
  const entry = { kind: 'file', id: uuid(), name } as const;
  const upload = new AbortController();
  const { signal, address } = thread.link;
  uploads.set(entry, upload);
  signal.addEventListener('abort', () => address.isSignedIn() || upload.abort());
  report(thread, { type: 'noted', entry });
  try {
    const block = await load(upload.signal);
    if (thread.parts.outbox.entries.includes(entry)) report(thread, { type: 'noted', entry: { ...entry, block } });
  } catch (problem) {
    report(thread, { type: 'discarded', ids: [entry.id] });
    if (!upload.signal.aborted) throw problem;
  } finally {
    thread.scheduler.advance();
  }
}

function refIn(agent: Agent): Ref {
  return (isSignal(agent) ? agent() : agent) as Ref;
}

function onThread<Result>(agent: Agent, action: (thread: LiveThread) => Result): Result | undefined {
  return bindingOf(untracked(() => refIn(agent))).act(({ thread }) => action(thread), undefined);
}

function report({ parts }: LiveThread, event: OutboxEvent): void {
  parts.outbox.dispatch(event);
  parts.publisher.typed();
}
