// Which `config` and `context` a run gets.
import { filterKeys, type RunSettings, type RunSpec, type Values } from 'stream-resource/internal';

type Resolved = Pick<RunSpec, 'config' | 'context' | 'layers' | 'givenNames'>;

/**
 * @param defaults The ref's options.
 * @param own Those of this `submit()`.
 * @param earlier Those of the run that this one carries on. What a `submit()` gave it lasts for the turn. The rest
 * only stands in where the ref has none, as when an inbox answers a run that a chat has started.
 */
export function resolveRunSettings(defaults: RunSettings, own: RunSettings, earlier: RunSettings = {}): Resolved {
  const { config, context, givenNames, isOneContext } = earlier;
  const isGiven = (name: string): boolean => givenNames?.includes(name) ?? true;
  const pick = (values: object | undefined): Values | undefined => {
    const picked = filterKeys({ ...values }, (name, value) => value !== undefined && isGiven(name));
    return Object.keys(picked).length ? picked : undefined;
  };
  const standIn = {
    config: { ...config, configurable: defaults.config?.configurable ? undefined : config?.configurable },
    context: defaults.context ? undefined : context,
    isOneContext,
  };
  const lasting = { config: { ...pick(config), configurable: pick(config?.configurable) }, context: pick(context) };
  const layers = [standIn, defaults, lasting, own];
  const names = [lasting, own].flatMap(({ config, context }) =>
    Object.entries({ ...config, ...config?.configurable, ...context }).filter(([, value]) => value !== undefined),
  );
  return { ...merge(layers), layers, givenNames: [...new Set(names.map(([name]) => name))] };
}

/** Later layers win, within `configurable` and `metadata` too. */
function merge(layers: readonly RunSettings[]): RunSettings {
  const mergeOf = (pick: (layer: RunSettings) => object | undefined): Values | undefined =>
    layers.some(pick) ? layers.reduce<Values>((merged, layer) => ({ ...merged, ...pick(layer) }), {}) : undefined;
  return {
    config: {
      ...mergeOf(({ config }) => config),
      configurable: mergeOf(({ config }) => config?.configurable),
      metadata: mergeOf(({ config }) => config?.metadata),
    },
    context: mergeOf(({ context }) => context),
  };
}
