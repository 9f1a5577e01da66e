import {
  ChangeDetectionStrategy,
  Component,
  computed,
  effect,
  type Injector,
  input,
  output,
  signal,
  untracked,
} from '@angular/core';
import type { MaybeSignal, ɵRefInternals } from 'stream-resource';
import { threadsResource, type ThreadsResourceRef } from 'stream-resource/threads';
import { read, resolveSettings } from 'stream-resource/internal';
import type { Agent } from '../shared/agent';
import { ThreadList } from '../threads/thread-list';

/** The threads that a ref can open. They are fetched only while this shows. */
@Component({
  selector: 'sr-copilot-threads',
  imports: [ThreadList],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (list(); as list) {
      <sr-thread-list
        [list]="list"
        [threadId]="agent().threadId()"
        (threadIdChange)="agent().switchThread($event)"
        (searchChange)="search.set($event)"
        (chosen)="chosen.emit()"
      />
    }
  `,
  styles: `
    :host {
      flex: 1;
      padding: 0.75em;
      overflow-y: auto;
    }
    /* The panel's header has "New chat". */
    :host ::ng-deep sr-thread-list .new {
      display: none;
    }
  `,
})
export class CopilotThreads {
  readonly agent = input.required<Agent>();
  readonly chosen = output();

  protected readonly search = signal('');
  protected readonly list = signal<ThreadsResourceRef | undefined>(undefined);

  constructor() {
    effect((onCleanup) => {
      const { ɵoptions: options } = this.agent() as Agent & ɵRefInternals;
      const list = untracked(() => threadsLike(options as RefOptions, this.search));
      this.list.set(list);
      onCleanup(() => list.destroy());
    });
  }
}

interface RefOptions {
  assistantId: MaybeSignal<string>;
  injector: Injector;
}

/** A list on the same server, for the same user and assistant, of the threads that have the ref's `threadMetadata`. */
function threadsLike(options: RefOptions, search: MaybeSignal<string>): ThreadsResourceRef {
  const metadata = computed(() =>
    read(resolveSettings(options.injector, options, read(options.assistantId)).threadMetadata),
  );
  return threadsResource({ ...options, metadata, search });
}
