import type { Values } from './json';
import type { PageDescription } from './page';
import type { Interrupt } from './wire';

export type BrowserToolRunner = (args: Values, context: { signal: AbortSignal }) => unknown;

/** A call that a graph asks the page to carry out. */
export interface PageCall {
  name: string;
  args: Values;
  callId: string | undefined;
}

/** How `stream-resource/copilot` takes part in a ref's runs. */
export interface PageHooks {
  /** @param followsTool What that tool did may not have been rendered yet. */
  describe(followsTool: boolean, signal: AbortSignal): Promise<PageDescription>;
  /** What answers a call without asking the user, if anything does. */
  runnerFor(call: PageCall, wasOffered: boolean): BrowserToolRunner | undefined;
  /** The call's interrupt as an approval, if its tool asks the user first. */
  present(interrupt: Interrupt, call: PageCall): Interrupt;
  /** What a decision on that approval leads to. */
  decided(call: PageCall, decision: Values, wasStarted: boolean): { run: BrowserToolRunner } | { result: unknown };
}

/** Where a ref keeps those hooks. */
export interface PageSlot {
  hooks?: PageHooks;
  /** A tool has come or gone, so the calls that wait need another look. */
  changed(): void;
}
