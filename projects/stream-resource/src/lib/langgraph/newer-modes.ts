import { toStreamError } from '../protocol/error';
import type { OpenRun } from './one-context';

/** Starts runs with the modes that tell what goes on inside tools, or with as many of them as the server takes. */
export function withNewerModes(): (open: OpenRun) => OpenRun {
  /** Oldest first. */
  let taken = ['tools', 'lifecycle'];
  return (open) =>
    async function* (body) {
      for (let modes = taken; ; modes = modes.slice(0, -1)) {
        try {
          for await (const event of open({ ...body, stream_mode: [...body.stream_mode, ...modes] })) {
            taken = modes;
            yield event;
          }
          return;
        } catch (problem) {
          // Each server words it differently. A request that is refused for another reason has started no run either.
          const { code, status } = toStreamError(problem);
          if (!modes.length || code !== 'http' || (status !== 400 && status !== 422)) throw problem;
        }
      }
    };
}
