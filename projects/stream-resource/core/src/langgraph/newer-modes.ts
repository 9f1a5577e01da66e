import { type RunBody, type StreamEvent, toStreamError } from 'stream-resource/internal';
import type { OpenRun } from './one-context';

/** A refusal names the field, the mode, the modes that it takes, or only the kind of check that failed. */
const UNKNOWN_MODE = /mode\b|lifecycle|messages-tuple|invalid.(enum|union|input|option)|ZodError/i;

/**
 * Starts runs with the modes that tell what goes on inside tools, or with as many of them as the server takes.
 * `lifecycle` names the call that a sub-agent serves, and `tools` carries what a tool yields.
 */
export function withNewerModes(toolProgress: boolean | undefined): (open: OpenRun) => OpenRun {
  /** Oldest first. */
  let taken = toolProgress ? ['tools', 'lifecycle'] : ['lifecycle'];

  function start(open: OpenRun, body: RunBody): AsyncIterator<StreamEvent> {
    let events: AsyncIterator<StreamEvent> | undefined;
    async function first(modes: string[]): Promise<IteratorResult<StreamEvent>> {
      try {
        events = open({ ...body, stream_mode: [...body.stream_mode, ...modes] })[Symbol.asyncIterator]();
        const result = await events.next();
        taken = modes;
        return result;
      } catch (problem) {
        const { status, message } = toStreamError(problem);
        if (!modes.length || (status !== 400 && status !== 422) || !UNKNOWN_MODE.test(message)) throw problem;
        return first(modes.slice(0, -1));
      }
    }
    // Not an async generator, which would cost every token two more promises.
    return {
      next: () => events?.next() ?? first(taken),
      return: async () => (await events?.return?.()) ?? { value: undefined, done: true },
    };
  }

  return (open) => (body) => ({ [Symbol.asyncIterator]: () => start(open, body) });
}
