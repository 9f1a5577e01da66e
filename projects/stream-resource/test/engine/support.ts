import { signal } from '@angular/core';
import type { StreamResourceOptions, StreamResourceRef } from 'stream-resource';
import { idle, say, setUp, tab } from '../resilience/harness';
import { eventually } from '../support/eventually';
import { type AgentProxy, ROUTES } from '../support/proxy';

type Options = Partial<StreamResourceOptions> & { words?: number };

/** Each message as `text:delivery`. */
export const rows = (ref: StreamResourceRef) => ref.messages().map(({ text, delivery }) => `${text}:${delivery}`);
export const questions = (ref: StreamResourceRef) =>
  ref.interrupts().map(({ value }) => (value as { question: string }).question);
export const unsentTexts = (ref: StreamResourceRef) =>
  ref.unsent().flatMap(({ messages }) => messages.map((m) => m.text));

/** Breaks every request until the returned function is called. */
export const offline = (proxy: AgentProxy) => proxy.on(ROUTES.any, { times: Infinity, fault: 'reset' });

/** A ref whose thread has had one turn, which may have paused. */
export async function afterTurn(assistantId: string, options: Options = {}, prompt = 'go') {
  const parts = await setUp({ assistantId, ...options });
  await parts.ref.submit(say(prompt));
  /** The same thread in another tab, or after a refresh. */
  const again = async (more: Options = {}) => {
    const { ref } = tab(parts.proxy, { assistantId, threadId: parts.ref.threadId(), ...options, ...more });
    await idle(ref);
    return ref;
  };
  return { ...parts, again, threadId: parts.ref.threadId() };
}

/** Opens an empty conversation, and waits until the page has closed the thread that it left. */
export async function leaveUntilClosed(ref: StreamResourceRef, to: string | null = null) {
  ref.switchThread(to);
  // Timers fire in order, and the thread's was set for a second.
  await new Promise((resolve) => setTimeout(resolve, 1001));
}

export async function comeBack(ref: StreamResourceRef, threadId: string | null) {
  ref.switchThread(threadId);
  await eventually(() => !ref.isThreadLoading());
}

/** Alice, who is signed in, and a server that shows her threads to nobody else. */
export function users(proxy: AgentProxy) {
  const user = signal<string | null>('alice');
  const isOthers = ({ headers }) => headers.authorization !== 'Bearer alice';
  return {
    user,
    headers: () => ({ authorization: `Bearer ${user()}` }),
    isOthers,
    denyOthers: () => proxy.on(isOthers, { times: Infinity, answer: { status: 403 } }),
  };
}
