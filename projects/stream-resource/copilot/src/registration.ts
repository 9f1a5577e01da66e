import { DestroyRef, effect, inject, isSignal, type Signal, untracked } from '@angular/core';
import type { AnyStreamResourceRef, ɵRefInternals as RefInternals } from 'stream-resource';
import { Page } from './page';

export type Agent = AnyStreamResourceRef | Signal<AnyStreamResourceRef>;

/** Adds something to the ref's page until the injection context is destroyed. `add` returns what removes it. */
export function whileAlive(agent: Agent, add: (page: Page) => () => void): void {
  const addTo = (ref: AnyStreamResourceRef): (() => void) =>
    untracked(() => add(pageOf(ref as unknown as RefInternals)));
  // An effect runs before the first render, by when a required input has its value.
  if (isSignal(agent)) effect((onCleanup) => onCleanup(addTo(agent())));
  else inject(DestroyRef).onDestroy(addTo(agent));
}

function pageOf({ ɵpage: slot, ɵoptions: options }: RefInternals): Page {
  return (slot.hooks ??= new Page(options, slot.changed)) as Page;
}
