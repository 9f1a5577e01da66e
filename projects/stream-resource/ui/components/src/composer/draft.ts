import { computed, type Signal, signal, untracked, type WritableSignal } from '@angular/core';
import { type ContentBlock, messageDraft, ɵdraftFiles, type ɵDraftFiles } from 'stream-resource';
import type { Agent } from '../shared/agent';

/** Stores a file and gives the block that stands for it in the message. `signal` aborts if the user removes it. */
export type ChatUpload = (file: File, signal: AbortSignal) => Promise<ContentBlock>;

export type ComposerFile = ReturnType<ɵDraftFiles['list']>[number];

/** The message that is being written. Its text and files are the thread's, and outlast the composer. */
export class ComposerDraft {
  readonly text: WritableSignal<string>;
  readonly files: Signal<readonly ComposerFile[]>;
  readonly problems = signal<readonly string[]>([]);
  readonly #files: ɵDraftFiles;

  constructor(agent: Agent) {
    this.text = messageDraft(agent);
    this.#files = ɵdraftFiles(agent);
    this.files = this.#files.list;
  }

  /** @param failure What to say if it fails. */
  attach(file: File, upload: ChatUpload, failure: (error: unknown) => string): Promise<void> {
    return this.#files
      .attach(file.name, (signal) => upload(file, signal))
      .catch((error) => this.problems.update((problems) => [...problems, failure(error)]));
  }

  remove(file: ComposerFile): void {
    this.#files.remove([file]);
  }

  clear(): void {
    this.text.set('');
    this.#files.remove(this.files());
    this.problems.set([]);
  }
}

/** A new one for each thread and user, since its problems name their files. */
export function draftOf(agent: Signal<Agent>): Signal<ComposerDraft> {
  const place = computed(() => `${agent().threadId()} ${agent().userKey()}`);
  return computed(() => {
    const ref = agent();
    place();
    return untracked(() => new ComposerDraft(ref));
  });
}
