import { isDevMode } from '@angular/core';
import type { StreamEvent, StreamResourceError, ThreadState } from 'stream-resource';
import { type Fold, type FoldHost, getOwn, isRecord, toList } from 'stream-resource/internal';
import { hasWritten, idOf, share } from 'stream-resource/internal/client';
import { warnOfDifferences } from './check';
import type { Edges } from './edges';
import { isCached, type Report, reportsIn, splitName } from './events';
import { isRemoval } from './reducers';
import type { Folded, Rules, Values } from './rules';
import { Steps } from './steps';
import { keepKeys, removesUnnamed, withIdsFrom } from './unnamed';

/** Keeps the state current through one run that sends no snapshots. */
export class ChannelFold implements Fold {
  readonly ready: Promise<void>;
  isSilent = true;
  readonly #host: FoldHost;
  readonly #rules: Rules;
  readonly #steps: Steps;
  /**
   * - `fold`: updates are merged here.
   * - `fetch`: what they merge into is not known, so the state is fetched after each.
   * - `rest`: the run sends snapshots after all, or is over.
   */
  #mode: 'fold' | 'fetch' | 'rest';
  /** The state before the latest step, into which that step is merged anew with each of its updates. */
  #before: Folded;
  /** Unset until the run has started. */
  #after: Folded | undefined;
  #input: Values | undefined;
  readonly #writtenKeys = new Set<string>();
  /** The ids of the messages in the latest update. */
  #latestIds: (string | undefined)[] = [];
  #isFetching = false;
  #isStale = false;

  constructor(host: FoldHost, rules: Rules, edges: Edges | undefined) {
    this.#host = host;
    this.#rules = rules;
    this.#steps = new Steps(edges);
    this.#before = { values: host.model.conversation.values };
    this.#mode = host.spec ? 'fold' : 'fetch';
    this.ready = Promise.all([host.spec && this.#findStart(host.spec), edges?.ready]).then(() => undefined);
  }

  apply({ event, data }: StreamEvent): void {
    const { mode, namespace } = splitName(event);
    if (/^(values|updates|messages|custom|tasks)$/.test(mode)) this.isSilent = false;
    if (event === 'values' && isRecord(data) && Object.keys(data).some((key) => key !== '__interrupt__')) {
      this.#mode = 'rest';
    }
    // An earlier attempt has left writes that we never saw.
    if (event === 'metadata' && isRecord(data) && Number(data['attempt']) > 1) this.#giveUp();
    if (this.#mode === 'rest') return;
    if (!this.#after) this.#fold(() => this.#start());

    if (mode === 'messages') this.#steps.hear(namespace, ...(toList(data) as [unknown?, unknown?]));
    else if (namespace.length) this.#steps.hear(namespace);
    else if (mode === 'updates') {
      const reports = reportsIn(data);
      if (!isRecord(data)) this.#giveUp();
      for (const report of reports) this.#take(report, isCached(data));
      if (this.#mode === 'fetch' && (reports.length || !isRecord(data))) void this.#refetch();
    }
  }

  verify(values: Values, wasBroken: boolean): void {
    const { model } = this.#host;
    keepKeys(model, getOwn(values, model.messagesKey));
    if (this.#mode === 'fold' && this.#after && !wasBroken && isDevMode()) {
      warnOfDifferences(this.#after.values, values, this.#writtenKeys, model.messagesKey);
    }
    this.#mode = 'rest';
  }

  /** The run starts from a checkpoint. What is shown differs from it at a fork, and where a step is half done. */
  async #findStart({ input, command, checkpointId: named }: NonNullable<FoldHost['spec']>): Promise<void> {
    const { conversation } = this.#host.model;
    const head = this.#host.model.head?.state;
    // As the server gets it, and safe from the caller's later changes.
    this.#input = input ? JSON.parse(JSON.stringify(input)) : undefined;
    const forkedAt = named === head?.checkpoint?.checkpoint_id ? undefined : named;
    let tasks = head?.tasks ?? [];
    if (forkedAt || tasks.some(hasWritten)) {
      const checkpointId = forkedAt ?? head?.checkpoint?.checkpoint_id;
      const state = checkpointId ? await this.#host.fetch(checkpointId) : undefined;
      if (!state) return this.#giveUp();
      this.#before = { values: share(conversation.values, valuesOf(state)) };
      if (forkedAt) tasks = state.tasks ?? [];
    }
    // New input discards the unfinished step, and a named checkpoint runs all of it again.
    if (input && !command) return this.#steps.enter();
    // The input that a checkpoint has recorded is applied without an update.
    if (tasks.some(({ name }) => name === '__start__')) this.#giveUp();
    else if (named) this.#steps.repeat(tasks);
    else this.#steps.resume(tasks);
  }

  /** The first commit tells the thread that the server has the input. */
  #start(): void {
    if (this.#input) this.#before = this.#merge([this.#input]);
    const { updates } = this.#steps;
    this.#after = updates.length ? this.#merge(updates) : this.#before;
    this.#host.commit(this.#after.values);
  }

  #take(report: Report, cached: boolean): void {
    const { model } = this.#host;
    const key = model.messagesKey;
    const messages = report.updates.flatMap((update) => toList(getOwn(update, key)));
    this.#latestIds = messages.filter((message) => !isRemoval(message)).map(idOf);
    const isNewStep = this.#steps.add(report, this.#latestIds, cached);
    this.#fold(() => {
      if (isNewStep) this.#before = this.#after!;
      const current = getOwn(this.#before.values, key);
      if (removesUnnamed(messages, current)) return this.#giveUp();
      const named = withIdsFrom(messages, current);
      if (named) {
        keepKeys(model, named);
        this.#before = { ...this.#before, values: { ...this.#before.values, [key]: named } };
      }
      this.#after = this.#merge(this.#steps.updates);
      this.#host.commit(this.#after.values, this.#steps.ended());
    });
  }

  #merge(updates: readonly Values[]): Folded {
    for (const update of updates) for (const key of Object.keys(update)) this.#writtenKeys.add(key);
    return this.#rules.step(this.#before, updates, this.#host.model.messagesKey);
  }

  #fold(work: () => void): void {
    if (this.#mode !== 'fold') return;
    try {
      work();
    } catch (error) {
      this.#host.report(error as StreamResourceError);
      this.#giveUp();
    }
  }

  #giveUp(): void {
    if (this.#mode === 'fold') this.#mode = 'fetch';
  }

  /** One request at a time, and one more for all the updates that came meanwhile. */
  async #refetch(): Promise<void> {
    this.#isStale = true;
    if (this.#isFetching) return;
    this.#isFetching = true;
    const { model } = this.#host;
    while (this.#isStale && this.#mode === 'fetch') {
      this.#isStale = false;
      const [ended, expected] = [this.#steps.ended(), this.#latestIds];
      const state = await this.#host.fetch();
      if (!state || this.#mode !== 'fetch') continue;
      const values = valuesOf(state);
      const messages = getOwn(values, model.messagesKey);
      const stored = new Set(toList(messages).map(idOf));
      // A server may send an update before it has stored it. Its messages then stay on show as they streamed.
      const isBehind = expected.some((id) => id && !stored.has(id));
      keepKeys(model, messages);
      this.#host.commit(values, isBehind ? () => false : ended);
    }
    this.#isFetching = false;
  }
}

function valuesOf({ values }: ThreadState): Values {
  return isRecord(values) ? values : {};
}
