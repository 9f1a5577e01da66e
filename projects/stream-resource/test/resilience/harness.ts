import { untracked } from '@angular/core';
import { BehaviorSubject } from 'rxjs';
import type { StreamResourceOptions, StreamResourceRef } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { type AgentProxy, type ProxyEvent, ROUTES, startProxy } from '../support/proxy';
import { type AgentApi, server } from '../support/server';

type Options = Partial<StreamResourceOptions>;

afterEach(() => jest.restoreAllMocks());

/** A ref on a page of its own. The `long` graph answers with `words` words, 10 ms apart. */
export function tab(proxy: AgentProxy, { words = 20, ...options }: Options & { words?: number } = {}) {
  const own = page();
  const config = { configurable: { words } };
  return { page: own, ref: own.open({ apiUrl: proxy.url, assistantId: 'long', throttle: false, config, ...options }) };
}

export async function setUp(options?: Parameters<typeof tab>[1]) {
  const proxy = await startProxy();
  return { proxy, ...tab(proxy, options) };
}

/** A ref in the middle of an answer that outlasts the test. */
export async function running(options?: Options) {
  const parts = await setUp({ words: 3000, ...options });
  void parts.ref.submit(say('go'));
  await streaming(parts.ref);
  return parts;
}

/**
 * Every value that `read` has had. An effect would miss those that are replaced before it runs.
 * Many tests expect an empty record, so it first proves on a ref of its own that it sees what the library publishes.
 */
export function record<Value>(read: () => Value): Value[] {
  const own = page();
  const probe = own.open({ assistantId: 'probe', transport: { stream: jest.fn() } });
  const errors = watch(probe.error);
  void probe.submit(null, { resume: 'to no question' });
  own.close();
  if (errors.length < 2) throw new Error('record() has seen nothing of a publish, so it would miss every change.');
  return watch(read);
}

function watch<Value>(read: () => Value): Value[] {
  const seen = [read()];
  const spy = jest.spyOn(BehaviorSubject.prototype, 'next');
  const next = spy.getMockImplementation() ?? publish;
  spy.mockImplementation(function (this: unknown, value) {
    next.call(this, value);
    const now = untracked(read);
    if (now !== seen.at(-1)) seen.push(now);
  });
  return seen;
}
const publish = BehaviorSubject.prototype.next;

export const say = (content: string) => ({ messages: [{ role: 'user', content }] });
export const sized = (words: number) => ({ config: { configurable: { words } } });
export const answerOf = (words: number) => Array.from({ length: words }, (_, at) => `w${at}`).join(' ');
export const texts = (ref: StreamResourceRef) => ref.messages().map(({ text }) => text);
export const deliveries = (ref: StreamResourceRef) => ref.messages().map(({ delivery }) => delivery);
export const answer = (ref: StreamResourceRef) => ref.messages().find(({ type }) => type === 'ai')?.text ?? '';
export const streaming = (ref: StreamResourceRef) => eventually(() => answer(ref).includes('w2'));
export const idle = (ref: StreamResourceRef) => eventually(() => !ref.isLoading());
export const statuses = async (threadId: string | null) => (await server.settled(threadId)).map(({ status }) => status);
export const posts = (proxy: AgentProxy) => proxy.requests(ROUTES.startRun);
export const joins = (proxy: AgentProxy) => proxy.requests(ROUTES.joinRun);

/** Matches the token that holds `word`. */
export const token = (word: string) => (event: ProxyEvent) =>
  event.event === 'messages' && (event.data as { content: string }[])[0]!.content.trim() === word;

/** For a rule's `wait`: holds requests back until it is opened. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, wait: () => opened };
}

export function expectOnlyGrowth(history: string[]) {
  expect(history.length).toBeGreaterThan(2);
  expect(history.filter((text, at) => at > 0 && !text.startsWith(history[at - 1]!))).toEqual([]);
}

/** The promise: the signals end equal to the server's state, and at rest. */
export async function expectInStep(ref: StreamResourceRef, api: AgentApi = server) {
  await idle(ref);
  const stored = await api.messages(ref.threadId());
  expect(ref.messages().map(({ id, content, delivery }) => ({ id, content, delivery }))).toEqual(
    stored.map(({ id, content }) => ({ id, content, delivery: 'done' })),
  );
  expect([ref.error(), ref.connection(), ref.runId(), ref.queue()]).toEqual([undefined, 'idle', null, []]);
}
