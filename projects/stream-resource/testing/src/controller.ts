import { type EnvironmentProviders, inject, makeEnvironmentProviders, PendingTasks } from '@angular/core';
import { Subject } from 'rxjs';
import { StreamResourceError, type StreamTransport } from 'stream-resource';
import { OVERRIDES, POLL_NOW, uuid } from 'stream-resource/internal';
import { assistantMetadata } from 'stream-resource/internal/client';
import type { AssistantSeed, StoreItemSeed } from './catalog';
import type { TestRunRecord } from './run-record';
import { overTheWire, type StoredThread, type ThreadSeed, type Values } from './stored-thread';
import { createTestRun, type TestRun } from './test-run';
import { TestServer } from './test-server';

// Taken now, so that a test may fake timers for reasons of its own.
const { setTimeout: realSetTimeout } = globalThis;

/** An `assistantId`, or a test of the run. */
export type RunMatcher = string | ((run: TestRun) => boolean);

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- see the interface below */
/** Plays the LangGraph server in a test, as `HttpTestingController` plays an HTTP server. */
export abstract class StreamResourceTestingController {
  /** Stores a thread, and returns its id. The one seeded last is the first in a thread list. */
  abstract seedThread(seed?: ThreadSeed): string;
  /** What the server holds of a thread now, or `undefined` if there is none. */
  abstract storedThread(threadId: string): StoredThread | undefined;
  /** The one run that the app has started, that matches and that no earlier call has taken. Rejects otherwise. */
  abstract expectRun(match?: RunMatcher): Promise<TestRun>;
  /** Rejects if the app has started a run that matches and that `expectRun()` has not taken. */
  abstract expectNoRun(match?: RunMatcher): Promise<void>;
  /** Makes the next request of this kind fail. Default: as a 400 would, which the library does not repeat. */
  abstract failNext(request: keyof StreamTransport, error?: StreamResourceError): void;
  /** Resolves once the library has done all that it can do without the test. */
  abstract settle(): Promise<void>;
  /** Throws if a run was never expected, if the app still waits on one, or if a `failNext()` met no request. */
  abstract verify(): void;
}

// Further abstract members would break a subclass that a program has written.
export interface StreamResourceTestingController {
  /** Stores an assistant for `assistantsResource()`, and returns its id. */
  seedAssistant(seed: AssistantSeed): string;
  /** Puts an item in the store, for `storeResource()`. */
  seedStoreItem(seed: StoreItemSeed): void;
  /** What the store holds now, in this namespace and below it. */
  storedItems(namespace?: readonly string[]): StoreItemSeed[];
  /** Starts a run as a cron job or another tab would. The app learns of it from `poll()` or `reload()`. */
  startRun(threadId: string, input?: object | null): TestRun;
  /** Lets an interval of `withLiveUpdates()` pass, and resolves once the signals have changed. */
  poll(): Promise<void>;
}

/**
 * Points every `streamResource()` and every list at a server in memory, whatever their own options say.
 *
 * ```ts
 * TestBed.configureTestingModule({ providers: [provideStreamResourceTesting()] });
 * const server = TestBed.inject(StreamResourceTestingController);
 * ```
 *
 * @param options `messagesKey`: the key under which that server stores messages. Default: `messages`.
 */
export function provideStreamResourceTesting(options: { messagesKey?: string } = {}): EnvironmentProviders {
  return makeEnvironmentProviders([
    { provide: Controller, useFactory: () => new Controller(options.messagesKey ?? 'messages') },
    { provide: StreamResourceTestingController, useExisting: Controller },
    { provide: POLL_NOW, useFactory: () => inject(Controller).polls },
    { provide: OVERRIDES, useFactory: () => ({ transport: inject(Controller).server, throttle: false }) },
  ]);
}

class Controller extends StreamResourceTestingController {
  readonly server: TestServer;
  readonly polls = new Subject<void>();
  readonly #pendingTasks = inject(PendingTasks);

  constructor(messagesKey: string) {
    super();
    // A request is a pending task, so that `whenStable()` waits for a restore or a thread list.
    this.server = new TestServer(messagesKey, () => void this.settle().then(this.#pendingTasks.add()));
  }

  seedThread(seed: ThreadSeed = {}): string {
    const { threadId = uuid(), assistantId, title, metadata } = seed;
    if (this.server.threads.has(threadId)) throw new Error(`The thread "${threadId}" already exists.`);
    this.server
      .addThread(threadId, { ...(assistantId && assistantMetadata(assistantId)), title, ...metadata })
      .seed(seed);
    return threadId;
  }

  storedThread(threadId: string): StoredThread | undefined {
    const thread = this.server.threads.get(threadId);
    return thread && overTheWire({ threadId, metadata: thread.metadata, values: thread.head?.values ?? {} });
  }

  override seedAssistant(seed: AssistantSeed): string {
    const id = seed.id ?? uuid();
    this.server.catalog.addAssistant({ ...seed, id });
    return id;
  }

  override seedStoreItem(seed: StoreItemSeed): void {
    this.server.catalog.put(seed);
  }

  override storedItems(prefix: readonly string[] = []): StoreItemSeed[] {
    return this.server.catalog
      .itemsIn(prefix)
      .map(({ namespace, key, value }) => overTheWire({ namespace, key, value }));
  }

  async expectRun(match?: RunMatcher): Promise<TestRun> {
    const found = await this.#find(match);
    if (found.length !== 1) {
      const all = this.server.runs.filter(({ isExpected }) => !isExpected);
      throw new Error(`Expected one run${describeMatch(match)}, found ${found.length}.${list('Started', all)}`);
    }
    found[0]!.isExpected = true;
    return this.#play(found[0]!);
  }

  async expectNoRun(match?: RunMatcher): Promise<void> {
    const found = await this.#find(match);
    if (found.length) throw new Error(`Expected no run${describeMatch(match)}.${list('Started', found)}`);
  }

  override startRun(threadId: string, input: object | null = null): TestRun {
    const run = this.server.startElsewhere(threadId, input as Values | null);
    run.isExpected = true;
    return this.#play(run);
  }

  override async poll(): Promise<void> {
    await this.settle();
    this.polls.next();
    await this.settle();
  }

  failNext(member: keyof StreamTransport, error?: StreamResourceError): void {
    error ??= new StreamResourceError('http', `The test made ${member} fail.`, { status: 400 });
    this.server.failures.push({ member, error });
  }

  // Without a throttle the library runs on promises alone, and one task comes after all of them.
  settle(): Promise<void> {
    return new Promise((resolve) => realSetTimeout(resolve));
  }

  verify(): void {
    const { runs, failures } = this.server;
    const unexpected = runs.filter(({ isExpected }) => !isExpected);
    const unfinished = runs.filter(({ isExpected, isOpen, isHeard }) => isExpected && isOpen && isHeard);
    const problems = [
      list('Runs that expectRun() never took', unexpected),
      list('Runs that need finish(), interrupt() or fail()', unfinished),
      ...failures.map(({ member }) => `\nfailNext('${member}') met no request.`),
    ].join('');
    if (problems) throw new Error(problems.trim());
  }

  async #find(match: RunMatcher | undefined): Promise<TestRunRecord[]> {
    await this.settle();
    const matches = (run: TestRunRecord): boolean =>
      typeof match === 'function' ? match(this.#play(run)) : !match || match === run.body.assistant_id;
    return this.server.runs.filter((run) => !run.isExpected && matches(run));
  }

  #play(run: TestRunRecord): TestRun {
    return createTestRun(run, () => this.settle());
  }
}

function describeMatch(match: RunMatcher | undefined): string {
  return typeof match === 'function' ? ' that matches' : match ? ` of "${match}"` : '';
}

function list(heading: string, runs: readonly TestRunRecord[]): string {
  const lines = runs.map(
    ({ body }) => `\n  ${body.assistant_id} ${JSON.stringify(body.command ?? body.input ?? null)}`,
  );
  return lines.length ? `\n${heading}:${lines.join('')}` : '';
}
