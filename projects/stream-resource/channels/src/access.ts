import { computed, type Signal } from '@angular/core';
import { type StateWrite, StreamResourceError } from 'stream-resource';
import { getOwn } from 'stream-resource/internal';
import type { Values } from './rules';

/** `value`: the one key's value. `keys`: an object of the keys. `{ key }`: either of those under that key. */
type Shape = 'value' | 'keys' | { key: string; of: 'value' | 'keys' };

type Read<State, Name extends keyof State, As> = As extends { key: infer Key extends string; of: infer Of }
  ? Record<Key, Read<State, Name, Of>>
  : As extends 'value'
    ? State[Name]
    : Pick<State, Name>;

/** A read of one or more keys of the state. */
export interface PregelNode<Name extends string = string, As extends Shape = Shape> {
  readonly channels: readonly Name[];
  readonly tags?: readonly string[];
  /** Shapes the object of those keys into what is read. */
  readonly mapper?: (values: Record<Name, unknown>) => unknown;
  /** A Signal of the read, which fires only when one of the keys changes. */
  toSignal<State extends object>(
    agent: { readonly value: Signal<State> } & ([Name] extends [keyof State] ? unknown : { unknownKey: Name }),
  ): Signal<Read<State, Name & keyof State, As>>;
}

/** A write to one or more keys of the state, for `updateState()`. */
export interface ChannelWrite<Update extends object = Values> extends StateWrite<Update> {
  readonly channels: readonly string[];
  readonly values: Update;
}

/** Takes back the `readonly` that comes with inferring literal types, which a key such as `'plan' | 'write'` needs. */
type Mutable<Value> = Value extends (...args: never) => unknown
  ? Value
  : { -readonly [Key in keyof Value]: Mutable<Value[Key]> };

type ShapeOf<Names, Key extends string> = Names extends string ? Under<Key, 'value'> : Under<Key, 'keys'>;
type Under<Key extends string, Of extends 'value' | 'keys'> = [Key] extends [never] ? Of : { key: Key; of: Of };
type NameIn<Names> = Names extends readonly (infer Name extends string)[] ? Name : Names & string;

/** Describes reads and writes of the state. */
export class Channel {
  private constructor() {}

  /**
   * One name reads that key's value, and a list reads an object of those keys.
   *
   * @param options `key` puts what is read under that key. `tags` name the Signal in Angular DevTools.
   */
  static subscribeTo<const Names extends string | readonly string[], Key extends string = never>(
    names: Names,
    { key, tags }: { key?: Key; tags?: readonly string[] } = {},
  ): PregelNode<NameIn<Names>, ShapeOf<Names, Key>> {
    const read = (values: Values): unknown => (typeof names === 'string' ? getOwn(values, names) : values);
    const mapper = key === undefined ? read : (values: Values): Values => ({ [key]: read(values) });
    const isShaped = key !== undefined || typeof names === 'string';
    return new StateRead(listOf(names), isShaped ? mapper : undefined, tags) as never;
  }

  /** Writes the named keys of `writes`, and no others. */
  static writeTo<Name extends string, const Writes extends Record<Name, unknown>>(
    names: Name | readonly Name[],
    writes: Writes,
  ): ChannelWrite<{ [Key in Name]: Mutable<Writes[Key]> }> {
    const channels = listOf(names);
    const missing = channels.find((name) => getOwn<unknown>(writes ?? {}, name) === undefined);
    if (missing !== undefined) {
      throw new StreamResourceError('usage', `Channel.writeTo() names "${missing}", but has no value for it.`);
    }
    return new Write(channels, pick(writes, channels) as never);
  }
}

class StateRead {
  constructor(
    readonly channels: readonly string[],
    readonly mapper: ((values: Values) => unknown) | undefined,
    readonly tags: readonly string[] | undefined,
  ) {}

  toSignal(agent: { readonly value: Signal<Values> }): Signal<unknown> {
    const { channels, mapper, tags } = this;
    const picked = computed(() => pick(agent.value(), channels), {
      equal: (a, b) => channels.every((name) => Object.is(a[name], b[name])),
    });
    return computed(() => (mapper ? mapper(picked()) : picked()), { debugName: (tags ?? channels).join(', ') });
  }
}

class Write<Update extends object> implements ChannelWrite<Update> {
  constructor(
    readonly channels: readonly string[],
    readonly values: Update,
  ) {}

  ɵupdate(): Update {
    return this.values;
  }
}

function listOf(names: string | readonly string[]): string[] {
  return typeof names === 'string' ? [names] : [...names];
}

function pick(values: Values, names: readonly string[]): Values {
  return Object.fromEntries(names.map((name) => [name, getOwn(values, name)]));
}
