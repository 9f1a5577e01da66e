import type { ThreadStorage } from './store/user-storage';

/** Options of `agUi()`. */
export interface AgUiOptions {
  /** Keeps threads over a refresh, by `userKey`. Without it they last as long as the page. */
  storage?: ThreadStorage;
  /** Called after `stop()` has aborted the request, for a server whose run goes on without it. */
  cancel?: (run: { threadId: string; runId: string }) => unknown;
  /** Sent as `forwardedProps` with every run. */
  forwardedProps?: Record<string, unknown>;
}
