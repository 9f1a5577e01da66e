import { inject, Injector } from '@angular/core';
import { advise, StreamResourceError } from '../common/error';
import { filterKeys, getOwn, type Values } from '../common/json';
import type { MaybeSignal } from './options';
import { CONFIG, OVERRIDES, type Settings } from './tokens';

export function read<Value>(option: MaybeSignal<Value>): Value {
  return typeof option === 'function' ? (option as () => Value)() : option;
}

/** The `injector` option, or else the injection context's. */
export function injectorOf(options: { injector?: Injector }, caller: string): Injector {
  try {
    return options.injector ?? inject(Injector);
  } catch (cause) {
    const fix = ngDevMode && "Call it in a component's field or constructor, or pass the injector option.";
    throw new StreamResourceError('usage', advise(`${caller}() needs an injection context.`, fix), { cause });
  }
}

/** The call's options, then the provider's for that assistant, then the provider's own. */
export function resolveSettings(injector: Injector, options: object, assistantId: string | undefined): Settings {
  const config = injector.get(CONFIG, null);
  const layers = [
    config,
    getOwn(config?.assistants ?? {}, assistantId ?? ''),
    options,
    injector.get(OVERRIDES, null),
  ] as (Values | null | undefined)[];
  const given = layers.map((layer) => filterKeys(layer ?? {}, (_, value) => value != null));
  const reconnect = given.map((layer) => filterKeys((layer['reconnect'] ?? {}) as Values, (_, ms) => ms != null));
  return Object.assign({}, ...given, { reconnect: Object.assign({}, ...reconnect) });
}
