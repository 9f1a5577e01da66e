import { type RunSettings, type RunSpec, type Snapshot, unlessMissing } from 'stream-resource/internal';
import type { Link } from '../link';

/** What the next run needs to know of this page's last. */
export class Precedent {
  #last: { runId: string | undefined; settings: RunSettings; continues: boolean } | undefined;
  #followsFork = false;

  get followsFork(): boolean {
    return this.#followsFork;
  }

  /** The request is about to go out, and may leave its mark though we never hear of it. */
  asked({ checkpointId }: RunSpec): void {
    this.#followsFork ||= !!checkpointId;
  }

  /** The server has stored this input. There is no spec for a run that was joined. */
  stored(runId: string | undefined, spec: RunSpec | undefined): void {
    this.#last = undefined;
    if (!spec) return;
    const { config, context, givenNames, continues, checkpointId } = spec;
    this.#last = { runId, settings: { config: { ...config, metadata: undefined }, context, givenNames }, continues };
    this.#followsFork = !!checkpointId;
  }

  /** Servers forget a run's `context` when it pauses, so the run that continues it sends that again. */
  async settingsAt(head: Snapshot | undefined, link: Link, signal: AbortSignal): Promise<RunSettings | undefined> {
    const runId = head?.runId;
    const last = this.#last;
    // A resume that pauses again writes no checkpoint, so the state still names the run before it.
    if (last && (!runId || runId === last.runId || last.continues)) return last.settings;
    if (!runId || !link.can('getRun')) return undefined;
    return (await link.call('getRun', { runId }, signal).catch(unlessMissing))?.settings;
  }
}
