import { type Datum, equal, isLazy, isTruthy, type Sequence } from "../datum.ts";
import { failure } from "../errors.ts";
import { applyBinary } from "../operators.ts";
import { asList, includes, lazy, take } from "../sequences.ts";
import {
  ANY,
  COLLECTION,
  DICT,
  eager,
  type Family,
  funcOrMethod,
  ITEMS,
  LAMBDA,
  type Lambda,
  LIST,
  method,
  type Overload,
  optional,
  SET,
} from "../signature.ts";
import { greater, lesser } from "./numbers.ts";

const WITH_PREDICATE = { collection: ITEMS, predicate: LAMBDA };
const WITH_ITEM = { collection: ITEMS, item: ANY };
const WITH_TEST = { collection: ITEMS, predicate: optional(LAMBDA) };
const WITH_SEED = { collection: ITEMS, selector: LAMBDA, seed: optional(ANY) };
const LAZY = eager("a lazy sequence", (datum) => (isLazy(datum) ? datum : undefined));

export const AGGREGATES: Family = {
  len: [
    funcOrMethod({ sequence: LIST }, ({ sequence }) => BigInt(sequence.length)),
    funcOrMethod({ dict: DICT }, ({ dict }) => BigInt(dict.size)),
    funcOrMethod({ set: SET }, ({ set }) => BigInt(set.size)),
    funcOrMethod({ collection: LAZY }, ({ collection }) => BigInt(count(collection))),
  ],
  count: method({ collection: ITEMS }, ({ collection }) => BigInt(count(collection))),
  any: funcOrMethod(WITH_TEST, ({ collection, predicate = () => true }) => firstIndex(collection, predicate) >= 0n),
  all: funcOrMethod(
    WITH_TEST,
    ({ collection, predicate }) => firstIndex(collection, (item) => !isTruthy(predicate ? predicate(item) : item)) < 0n,
  ),
  contains: method({ collection: COLLECTION, value: ANY }, ({ collection, value }) => includes(collection, value)),
  first: method({ collection: ITEMS, default: optional(ANY) }, ({ collection, default: fallback }) => {
    const [item = fallback] = collection;
    return present("first", item, "a default");
  }),
  last: method({ collection: COLLECTION, default: optional(ANY) }, ({ collection, default: fallback }) => {
    const [item = fallback] = asList(collection).slice(-1);
    return present("last", item, "a default");
  }),
  single: method({ collection: ITEMS }, ({ collection }) => {
    const [item, other] = take(collection, 2);
    if (item !== undefined && other === undefined) return item;
    throw failure(`single() needs exactly one item, but there ${item === undefined ? "is none" : "are more"}.`);
  }),
  indexOf: method(WITH_ITEM, ({ collection, item }) => firstIndex(collection, (other) => equal(other, item))),
  lastIndexOf: method(WITH_ITEM, ({ collection, item }) => lastIndex(collection, (other) => equal(other, item))),
  indexWhere: method(WITH_PREDICATE, ({ collection, predicate }) => firstIndex(collection, predicate)),
  lastIndexWhere: method(WITH_PREDICATE, ({ collection, predicate }) => lastIndex(collection, predicate)),
  sum: folding("sum", (a, b) => applyBinary("+", a, b, "sum")),
  min: folding("min", lesser),
  max: folding("max", greater),
  aggregate: method(WITH_SEED, ({ collection, selector, seed }) => fold("aggregate", collection, selector, seed)),
  reduce: method(WITH_SEED, ({ collection, selector, seed }) => fold("reduce", collection, selector, seed)),
  accumulate: method(WITH_SEED, ({ collection, selector, seed }) =>
    lazy(totals("accumulate", collection, selector, seed)),
  ),
};

function count(items: Sequence): number {
  let total = 0;
  for (const _ of items) total++;
  return total;
}

function present(name: string, item: Datum | undefined, remedy: string): Datum {
  if (item === undefined) throw failure(`${name}() found an empty collection. Give it ${remedy}.`);
  return item;
}

function firstIndex(items: Sequence, predicate: Lambda): bigint {
  let index = 0n;
  for (const item of items) {
    if (isTruthy(predicate(item))) return index;
    index++;
  }
  return -1n;
}

function lastIndex(items: Sequence, predicate: Lambda): bigint {
  return BigInt(Array.from(items, (item) => isTruthy(predicate(item))).lastIndexOf(true));
}

function folding(name: string, combine: Lambda): Overload {
  return method({ collection: ITEMS, initial: optional(ANY) }, ({ collection, initial }) =>
    fold(name, collection, combine, initial),
  );
}

function fold(name: string, items: Sequence, combine: Lambda, seed: Datum | undefined): Datum {
  let result: Datum = null;
  for (const total of totals(name, items, combine, seed)) result = total;
  return result;
}

function* totals(name: string, items: Sequence, combine: Lambda, seed: Datum | undefined): Generator<Datum> {
  let total = seed;
  if (total !== undefined) yield total;
  for (const item of items) {
    total = total === undefined ? item : combine(total, item);
    yield total;
  }
  present(name, total, "a value to start from");
}
