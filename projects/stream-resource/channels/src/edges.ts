import type { StreamResourceError } from 'stream-resource';
import { type FoldHost, isRecord, toList } from 'stream-resource/internal';
import type { Values } from './rules';

/** A slow answer still serves the steps that come after it. */
const LONGEST_WAIT_MS = 1000;

/** A graph's edges. They tell which nodes share a step, which no stream mode does without repeating the state. */
export class Edges {
  /** Resolves once they are known, cannot be had, or take too long. */
  readonly ready: Promise<void>;
  /** The request failed in a way that the next run's may not. */
  isWorthAskingAgain = false;
  #edges: Values[] = [];

  constructor(host: FoldHost) {
    this.ready = new Promise((resolve) => {
      const timer = setTimeout(resolve, LONGEST_WAIT_MS);
      void host
        .graph()
        .catch(
          ({ retryable, code }: StreamResourceError) => void (this.isWorthAskingAgain = retryable || code === 'auth'),
        )
        .then((graph) => {
          this.#edges = toList(isRecord(graph) ? graph['edges'] : []).filter(isRecord);
          clearTimeout(timer);
          resolve();
        });
    });
  }

  /** Whether `node` must have been started by the step `before`, and so runs beside the nodes of `current`. */
  leadBeside(node: string, before: readonly string[], current: readonly string[]): boolean {
    const incoming = this.#edges.filter(({ target }) => target === node);
    const from = (nodes: readonly string[]): Values[] =>
      incoming.filter(({ source }) => nodes.includes(source as string));
    // Only a conditional edge, through `Send`, starts one node several times in a step.
    if (current.includes(node)) return !from(current).length && from(before).some(({ conditional }) => conditional);
    if (!from(current).length) return from(before).length > 0;
    // Either step could have started it. A fixed edge is always taken, but several may be a join that waits for all.
    const fixed = incoming.filter(({ conditional }) => !conditional);
    return fixed.length === 1 && from(before).includes(fixed[0]!);
  }
}
