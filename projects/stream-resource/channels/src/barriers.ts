import { StreamResourceError } from 'stream-resource';
import { BaseChannel } from './channels';

/** The value of a `NamedBarrierChannel`: what each name reported, once all have. */
export type NamedBarrierValue<Value = unknown, Name extends string = string> = Record<Name, Value> | undefined;
/** The value of a `WaitForNamesChannel`. */
export type WaitForNames<Value = unknown, Name extends string = string> = NamedBarrierValue<Value, Name>;
/** The value of a `DynamicBarrierChannel`: what it has collected, once its condition holds. */
export type DynamicBarrierValue<Item> = Item[] | undefined;

/** Opens when every name has reported. A name that reports again replaces its value. */
export class NamedBarrierChannel<Value = unknown, Name extends string = string> extends BaseChannel<
  NamedBarrierValue<Value, Name>,
  { name: string; value: Value },
  Partial<Record<Name, Value>>
> {
  readonly #names: readonly string[];
  #reported: Partial<Record<Name, Value>> = {};

  constructor(names: readonly Name[] | ReadonlySet<Name>) {
    super();
    this.#names = [...names];
  }

  update(values: readonly { name: string; value: Value }[]): NamedBarrierValue<Value, Name> {
    for (const report of values) {
      if (this.#names.includes(report?.name)) continue;
      const expected = `{ name, value } with one of the names ${JSON.stringify(this.#names)}`;
      throw new StreamResourceError('usage', `The barrier has no name "${report?.name}". It takes ${expected}.`);
    }
    if (values.length) {
      this.#reported = { ...this.#reported, ...Object.fromEntries(values.map(({ name, value }) => [name, value])) };
    }
    return this.get();
  }

  get(): NamedBarrierValue<Value, Name> {
    const reported = this.#reported;
    return this.#names.every((name) => Object.hasOwn(reported, name)) ? (reported as Record<Name, Value>) : undefined;
  }

  checkpoint(): Partial<Record<Name, Value>> {
    return this.#reported;
  }

  fromCheckpoint(checkpoint?: Partial<Record<Name, Value>>): NamedBarrierChannel<Value, Name> {
    const channel = new NamedBarrierChannel<Value, Name>(this.#names as readonly Name[]);
    channel.#reported = checkpoint ?? {};
    return channel;
  }
}

/** Another name for `NamedBarrierChannel`. */
export const WaitForNamesChannel = NamedBarrierChannel;
export type WaitForNamesChannel<Value = unknown, Name extends string = string> = NamedBarrierChannel<Value, Name>;

/** Collects values, and gives them while `condition` holds for them. */
export class DynamicBarrierChannel<Item> extends BaseChannel<DynamicBarrierValue<Item>, Item, Item[]> {
  readonly #condition: (values: Item[]) => boolean;
  #items: Item[] = [];

  constructor(condition: (values: Item[]) => boolean) {
    super();
    this.#condition = condition;
  }

  update(values: readonly Item[]): DynamicBarrierValue<Item> {
    const items = values.length ? [...this.#items, ...values] : this.#items;
    const isOpen = this.#condition(items);
    this.#items = items;
    return isOpen ? items : undefined;
  }

  get(): DynamicBarrierValue<Item> {
    return this.update([]);
  }

  checkpoint(): Item[] {
    return this.#items;
  }

  fromCheckpoint(checkpoint?: Item[]): DynamicBarrierChannel<Item> {
    const channel = new DynamicBarrierChannel(this.#condition);
    channel.#items = checkpoint ?? [];
    return channel;
  }
}
