/** Holds what the user has typed into a thread's state, and saves it between turns. It is parked with the thread. */
export interface Editor<Thread> {
  readonly isUnsaved: boolean;
  /** No turn is active. It may block the scheduler, and so go ahead of the next one. */
  onIdle(thread: Thread): void;
  /** The last ref is about to leave. */
  onLeave(thread: Thread): void;
}

export function isUnsaved(editor: { isUnsaved: boolean }): boolean {
  return editor.isUnsaved;
}
