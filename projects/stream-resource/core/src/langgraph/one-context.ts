import { type RunBody, type RunSpec, type StreamEvent, toStreamError } from 'stream-resource/internal';

export type OpenRun = (body: RunBody) => AsyncIterable<StreamEvent>;

/**
 * LangChain's Python server keeps `context` and `config.configurable` as copies of each other, and refuses a run that
 * has both. Once a stored run or a refusal has shown that, it gets the two as one.
 */
export function withOneContext(): (open: OpenRun, spec: RunSpec) => OpenRun {
  let isNeeded = false;
  return (open, { layers, page }) => {
    isNeeded ||= layers.some(({ isOneContext }) => isOneContext);
    const openAsOne: OpenRun = (body) => {
      const context = Object.assign(
        {},
        ...layers.flatMap(({ config, context }) => [config?.configurable, context]),
        page && { page },
      );
      return open({ ...body, config: { ...body.config, configurable: undefined }, context });
    };
    async function* tryBoth(body: RunBody): AsyncGenerator<StreamEvent> {
      try {
        yield* open(body);
      } catch (problem) {
        const { status, message } = toStreamError(problem);
        if (status !== 400 || !/configurable and context/.test(message)) throw problem;
        isNeeded = true;
        yield* openAsOne(body);
      }
    }
    return (body) => (!body.context || !body.config.configurable ? open : isNeeded ? openAsOne : tryBoth)(body);
  };
}
