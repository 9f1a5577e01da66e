import { inject, makeStateKey, provideEnvironmentInitializer, TransferState, untracked } from '@angular/core';
import { CONFIG, HANDOVER, type HandoverStore, type StreamResourceFeature, watchUser } from 'stream-resource/internal';

/**
 * Carries the threads and thread lists of a server render to the browser, which hydrates with them and then joins any
 * active run. Give it to the `provideStreamResource()` of the application's root.
 */
export function withTransferState(): StreamResourceFeature {
  // Made at the start, to know whom the page was rendered for.
  const start = provideEnvironmentInitializer(() => inject(HANDOVER));
  return { ɵproviders: [{ provide: HANDOVER, useFactory: createStore }, start] };
}

function createStore(): HandoverStore {
  const state = inject(TransferState);
  const isFirstUser = untracked(() => watchUser(inject(CONFIG)));
  return {
    save: (name, value) => state.set(makeStateKey<unknown>(`stream-resource ${name}`), value),
    take<Value>(name: string): Value | undefined {
      const key = makeStateKey<Value | undefined>(`stream-resource ${name}`);
      const value = state.get(key, undefined);
      // A later visit to the thread must not start from the page's old copy.
      state.remove(key);
      return untracked(isFirstUser) ? value : undefined;
    },
  };
}
