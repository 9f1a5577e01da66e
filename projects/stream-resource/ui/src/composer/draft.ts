import { signal } from '@angular/core';
import type { ContentBlock } from 'stream-resource';

/** Stores a file and gives the block that stands for it in the message. `signal` aborts if the user removes it. */
export type ChatUpload = (file: File, signal: AbortSignal) => Promise<ContentBlock>;

export interface DraftFile {
  readonly name: string;
  readonly controller: AbortController;
  /** `undefined` until it is read or uploaded. */
  readonly block: ContentBlock | undefined;
}

/** A message that is being written. */
export class Draft {
  readonly text = signal('');
  readonly files = signal<readonly DraftFile[]>([]);
  readonly problems = signal<readonly string[]>([]);

  /** @param failure What to say if it fails. */
  async attach(file: File, upload: ChatUpload, failure: (error: unknown) => string): Promise<void> {
    const entry: DraftFile = { name: file.name, controller: new AbortController(), block: undefined };
    const { signal } = entry.controller;
    this.files.update((files) => [...files, entry]);
    try {
      const block = await upload(file, signal);
      this.files.update((files) => files.map((other) => (other === entry ? { ...entry, block } : other)));
    } catch (error) {
      if (!signal.aborted) this.problems.update((problems) => [...problems, failure(error)]);
      this.remove(entry);
    }
  }

  remove(file: DraftFile): void {
    file.controller.abort();
    this.files.update((files) => files.filter(({ controller }) => controller !== file.controller));
  }

  clear(): void {
    for (const file of this.files()) if (!file.block) file.controller.abort();
    this.text.set('');
    this.files.set([]);
    this.problems.set([]);
  }
}
