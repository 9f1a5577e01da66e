import { StreamResourceError } from 'stream-resource';
import { isRecord, toList } from 'stream-resource/internal';
import { type BinaryOperator, joinUpdates } from './reducers';

/** The value of a `LastValueChannel`. */
export type LastValue<Value> = Value | undefined;
/** The value of a `TopicChannel`. */
export type Topic<Item> = Item[];
/** The value of an `EphemeralChannel`. */
export type EphemeralValue<Value> = Value | undefined;
/** The value of an `AnyValueChannel`. */
export type AnyValue<Value = unknown> = Value | undefined;

/** One part of a state, with the rule by which updates merge into it. A value that it has given out never changes. */
export abstract class BaseChannel<Value, Update = Value, Checkpoint = unknown> {
  /** Takes the updates of one step, and returns the new value. If it throws, the channel is as it was. */
  abstract update(values: readonly Update[]): Value;
  abstract get(): Value;
  /** What `fromCheckpoint()` needs to carry on from here. */
  abstract checkpoint(): Checkpoint;
  /** A new channel with the same rule. Without a checkpoint, it starts as this one did. */
  abstract fromCheckpoint(checkpoint?: Checkpoint): BaseChannel<Value, Update, Checkpoint>;
}

/** Keeps the latest value. */
export class LastValueChannel<Value> extends BaseChannel<LastValue<Value>, Value, LastValue<Value>> {
  readonly #default: LastValue<Value>;
  #value: LastValue<Value>;

  constructor(defaultValue?: Value) {
    super();
    this.#value = this.#default = defaultValue;
  }

  update(values: readonly Value[]): LastValue<Value> {
    if (values.length) this.#value = values.at(-1);
    return this.#value;
  }

  get(): LastValue<Value> {
    return this.#value;
  }

  checkpoint(): LastValue<Value> {
    return this.#value;
  }

  fromCheckpoint(checkpoint?: Value): LastValueChannel<Value> {
    const channel = new LastValueChannel(this.#default);
    if (checkpoint !== undefined) channel.#value = checkpoint;
    return channel;
  }
}

/** Keeps the latest value, of any type. */
export class AnyValueChannel<Value = unknown> extends LastValueChannel<Value> {
  constructor() {
    super();
  }

  override fromCheckpoint(checkpoint?: Value): AnyValueChannel<Value> {
    const channel = new AnyValueChannel<Value>();
    if (checkpoint !== undefined) channel.update([checkpoint]);
    return channel;
  }
}

/** Keeps every value, in order. An update that is a list adds its items. */
export class TopicChannel<Item> extends BaseChannel<Topic<Item>, Item | readonly Item[], Topic<Item>> {
  #items: Item[] = [];

  update(values: readonly (Item | readonly Item[])[]): Topic<Item> {
    const overwrite = onlyOverwriteIn(values);
    const added = values.flat() as Item[];
    if (overwrite) this.#items = [...toList(overwrite.value)] as Item[];
    else if (added.length) this.#items = [...this.#items, ...added];
    return this.#items;
  }

  get(): Topic<Item> {
    return this.#items;
  }

  checkpoint(): Topic<Item> {
    return this.#items;
  }

  fromCheckpoint(checkpoint?: Topic<Item>): TopicChannel<Item> {
    const channel = new TopicChannel<Item>();
    channel.#items = checkpoint ?? [];
    return channel;
  }
}

/**
 * Folds the updates with an operator. With no default, the first update is the start.
 *
 * @typeParam Default The type of `defaultValue`. Without one, the channel's value may be `undefined`.
 */
export class BinaryOperatorAggregate<
  Value,
  Update = Value,
  Default extends Value | undefined = Value | undefined,
> extends BaseChannel<Aggregate<Value, Default>, Update, Value | undefined> {
  readonly #operator: BinaryOperator<Value, Update>;
  readonly #default: Value | undefined;
  #value: Value | undefined;

  // Naming `Value` here lets the default type an operator that has no annotations.
  constructor(operator: BinaryOperator<Value, Update>, defaultValue?: Default | Value) {
    super();
    this.#operator = operator;
    this.#value = this.#default = defaultValue;
  }

  update(values: readonly Update[]): Aggregate<Value, Default> {
    const starts = this.#value === undefined && values.length > 0;
    const start = (starts ? (overwriteIn(values[0])[0] ?? { value: values[0] }).value : this.#value) as Value;
    const rest = starts ? values.slice(1) : values;
    const overwrite = onlyOverwriteIn(rest);
    this.#value = overwrite
      ? (overwrite.value as Value)
      : joinUpdates(this.#operator, rest).reduce((current, update) => this.#operator(current, update), start);
    return this.get();
  }

  get(): Aggregate<Value, Default> {
    return this.#value as Aggregate<Value, Default>;
  }

  checkpoint(): Value | undefined {
    return this.#value;
  }

  fromCheckpoint(checkpoint?: Value): BinaryOperatorAggregate<Value, Update, Default> {
    const channel = new BinaryOperatorAggregate<Value, Update, Default>(this.#operator, this.#default);
    if (checkpoint !== undefined) channel.#value = checkpoint;
    return channel;
  }
}

type Aggregate<Value, Default> = Value | (undefined extends Default ? undefined : never);

/** Keeps a value for one step: a step without an update brings the default back. */
export class EphemeralChannel<Value> extends BaseChannel<EphemeralValue<Value>, Value, null> {
  readonly #default: EphemeralValue<Value>;
  #value: EphemeralValue<Value>;

  constructor(defaultValue?: Value) {
    super();
    this.#value = this.#default = defaultValue;
  }

  update(values: readonly Value[]): EphemeralValue<Value> {
    return (this.#value = values.length ? values.at(-1) : this.#default);
  }

  get(): EphemeralValue<Value> {
    return this.#value;
  }

  checkpoint(): null {
    return null;
  }

  fromCheckpoint(_checkpoint?: null): EphemeralChannel<Value> {
    return new EphemeralChannel(this.#default);
  }
}

function onlyOverwriteIn(updates: readonly unknown[]): { value: unknown } | undefined {
  const [overwrite, second] = updates.flatMap(overwriteIn);
  if (second) throw new StreamResourceError('usage', 'A step may overwrite a value only once.');
  return overwrite;
}

/** LangGraph's `Overwrite` bypasses the operator. It has two spellings on the wire. */
function overwriteIn(update: unknown): { value: unknown }[] {
  if (!isRecord(update)) return [];
  if ('__overwrite__' in update) return [{ value: update['__overwrite__'] }];
  return update['type'] === '__overwrite__' && 'value' in update ? [{ value: update['value'] }] : [];
}
