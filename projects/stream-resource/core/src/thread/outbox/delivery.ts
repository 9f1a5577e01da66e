/** How far a submission has come. */
export type Delivery =
  /** The server has nothing of it. */
  | { state: 'unsent' }
  /** Its request went out. `mark` finds on the server what that has made, if it arrived. */
  | { state: 'in-doubt'; mark: string }
  /** A run has it. `accepted` and `stored` runs may still be going; `dropped` and `cut-short` are those once over. */
  | { state: 'accepted' | 'stored' | 'dropped' | 'cut-short'; runId: string | undefined };

export type DeliveryStep =
  | { type: 'sent'; mark: string }
  /** The server has refused its request, or its run is over and it starts anew. */
  | { type: 'unsent' }
  | { type: 'accepted'; runId: string }
  | { type: 'stored' }
  /** What looked like proof that the input was stored was none. */
  | { type: 'unproven' }
  | { type: 'ended' };

interface Delivered {
  readonly delivery: Delivery;
}

export function runIdOf({ delivery }: Delivered): string | undefined {
  return 'runId' in delivery ? delivery.runId : undefined;
}

/** We have seen the server store its input. */
export function isStored({ delivery: { state } }: Delivered): boolean {
  return state === 'stored' || state === 'cut-short';
}

/** It has a run, of whose end we have not heard. */
export function isGoing({ delivery }: Delivered): boolean {
  return (delivery.state === 'accepted' || delivery.state === 'stored') && !!delivery.runId;
}

export function mayBeGoing(entry: Delivered): boolean {
  return isGoing(entry) || entry.delivery.state === 'in-doubt';
}

export function nextDelivery(delivery: Delivery, step: DeliveryStep): Delivery {
  const { state } = delivery;
  const runId = runIdOf({ delivery });
  switch (step.type) {
    case 'sent':
      return { state: 'in-doubt', mark: step.mark };
    case 'unsent':
      return { state: 'unsent' };
    case 'accepted':
      return runId ? delivery : { state: state === 'stored' ? state : 'accepted', runId: step.runId };
    case 'stored':
      return { state: state === 'dropped' || state === 'cut-short' ? 'cut-short' : 'stored', runId };
    case 'unproven':
      return { state: 'accepted', runId };
    case 'ended':
      if (state === 'stored') return { state: 'cut-short', runId };
      return state === 'accepted' ? { state: 'dropped', runId } : delivery;
  }
}
