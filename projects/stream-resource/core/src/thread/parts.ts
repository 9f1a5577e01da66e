import type { ThreadModel } from '../state/thread-model';
import type { History } from './branches/history';
import type { Failures } from './failures';
import type { Link } from './link';
import type { Outbox } from './outbox/outbox';
import type { Publisher } from './publisher';

/** The owners of a thread's state. Each changes only through its own methods, and none knows the thread that holds it. */
export interface Parts {
  readonly link: Link;
  readonly model: ThreadModel;
  readonly history: History;
  readonly outbox: Outbox;
  readonly failures: Failures;
  readonly publisher: Publisher;
}
