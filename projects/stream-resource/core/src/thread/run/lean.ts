import type { Fold, RunSpec } from 'stream-resource/internal';
import type { Member } from '../member';
import type { Parts } from '../parts';

/**
 * Connects a ref's channels to a run that sends no snapshots. `undefined` for any other ref.
 *
 * @param spec Absent if the run is joined.
 */
export function startFold(
  { link, model, publisher, failures }: Parts,
  { asksForLean, channels }: Member,
  spec: RunSpec | undefined,
  signal: AbortSignal,
  isOver: () => boolean,
): Fold | undefined {
  if (!asksForLean) return undefined;
  return channels?.ɵfold({
    model,
    spec,
    commit: (values, ends) => {
      model.snapshot(values, ends);
      publisher.throttled();
    },
    fetch: (checkpointId) =>
      link.call('snapshot', { checkpointId }, signal).then(
        ({ state }) => (isOver() ? undefined : state),
        () => undefined,
      ),
    graph: () => link.call('graph', {}),
    report: (error) => void failures.report('call', error),
  });
}
