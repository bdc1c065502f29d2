import { spend } from "../budget.ts";
import { type Datum, Dict, equal, isList, isTruthy, type List, pythonList, Sequence, sizeOf } from "../datum.ts";
import { Mismatch } from "../errors.ts";
import { compare } from "../operators.ts";
import { lazy, take, toList } from "../sequences.ts";
import {
  type Family,
  INDEX,
  ITEMS,
  instance,
  LAMBDA,
  type Lambda,
  method,
  type Overload,
  optional,
} from "../signature.ts";
import { notNegative } from "./queries.ts";

interface SortKey {
  readonly name: string;
  readonly selector: Lambda;
  readonly direction: 1 | -1;
}

/** Sorts when it is first read, so that `thenBy` can add keys until then. */
class Ordering extends Sequence {
  constructor(
    readonly items: Sequence,
    readonly keys: readonly SortKey[],
  ) {
    let sorted: List | undefined;
    super(() => {
      sorted ??= sort(items, keys);
      return sorted.values();
    }, true);
  }
}

const WITH_PREDICATE = { collection: ITEMS, predicate: LAMBDA };

export const GROUPING: Family = {
  orderBy: orderBy("orderBy", 1),
  orderByDescending: orderBy("orderByDescending", -1),
  thenBy: thenBy("thenBy", 1),
  thenByDescending: thenBy("thenByDescending", -1),
  reverse: method({ collection: ITEMS }, ({ collection }) => lazy(toList(collection).toReversed())),
  groupBy: method(
    { collection: ITEMS, keySelector: LAMBDA, valueSelector: optional(LAMBDA), aggregator: optional(LAMBDA) },
    ({ collection, keySelector, valueSelector, aggregator }) => {
      const groups = group(collection, keySelector, valueSelector);
      return lazy(aggregator ? aggregateGroups(groups, aggregator) : groups);
    },
  ),
  slice: method({ collection: ITEMS, length: INDEX }, ({ collection, length }) =>
    lazy(chunks(lazy(collection), length)),
  ),
  sliceWhere: method(WITH_PREDICATE, ({ collection, predicate }) => lazy(sliceWhere(collection, predicate))),
  splitWhere: method(WITH_PREDICATE, ({ collection, predicate }) => lazy(splitWhere(collection, predicate))),
  splitAt: method({ collection: ITEMS, index: INDEX }, ({ collection, index }) => {
    const items = toList(collection);
    return pythonList([items.slice(0, index), items.slice(index)]);
  }),
};

function orderBy(name: string, direction: 1 | -1): Overload {
  return method(
    { collection: ITEMS, selector: LAMBDA },
    ({ collection, selector }) => new Ordering(collection, [{ name, selector, direction }]),
  );
}

function thenBy(name: string, direction: 1 | -1): Overload {
  return method(
    { collection: instance("the result of orderBy", Ordering), selector: LAMBDA },
    ({ collection, selector }) => new Ordering(collection.items, [...collection.keys, { name, selector, direction }]),
  );
}

/** A key is worked out once, and only when a comparison needs it. */
function sort(items: Sequence, keys: readonly SortKey[]): List {
  const rows = Array.from(items, (item) => ({ item, values: [] as Datum[] }));
  rows.sort((a, b) => {
    spend();
    for (const [index, { name, selector, direction }] of keys.entries()) {
      if (index === a.values.length) a.values.push(selector(a.item));
      if (index === b.values.length) b.values.push(selector(b.item));
      const order = compare(a.values[index] ?? null, b.values[index] ?? null, name);
      if (order) return order * direction;
    }
    return 0;
  });
  return rows.map(({ item }) => item);
}

type Group = readonly [Datum, List];

function group(items: Sequence, keySelector: Lambda, valueSelector: Lambda | undefined): Group[] {
  const places = new Dict();
  const groups: [Datum, Datum[]][] = [];
  for (const item of items) {
    const value = valueSelector ? valueSelector(item) : item;
    const key = keySelector(item);
    const known = groups[Number(places.get(key) ?? groups.length)];
    if (known) known[1].push(value);
    else places.put(key, groups.push([key, [value]]) - 1);
  }
  return groups.map(([key, values]) => [key, pythonList(values)]);
}

/** An aggregator takes a group's values. One that fails on them may be in the older style, from pair to pair. */
function* aggregateGroups(groups: readonly Group[], aggregator: Lambda): Generator<Datum> {
  let mayBeOldStyle = true;
  let mismatch: Mismatch | undefined;
  for (const [key, values] of groups) {
    if (!mismatch) {
      const result = attempt(aggregator, values);
      if (!(result instanceof Mismatch)) {
        const isPairLike = values.length === 2 && isList(result) && result.length === 2;
        mayBeOldStyle &&= isPairLike && equal(result[0] ?? null, values[0] ?? null);
        yield [key, result];
        continue;
      }
      mismatch = result;
    }
    const pair = mayBeOldStyle ? attempt(aggregator, [key, values]) : mismatch;
    if (pair instanceof Mismatch || (typeof pair === "string" ? pair.length : sizeOf(pair)) !== 2) throw mismatch;
    yield pair;
  }
}

function attempt(aggregator: Lambda, input: Datum): Datum | Mismatch {
  try {
    return aggregator(input);
  } catch (error) {
    if (error instanceof Mismatch) return error;
    throw error;
  }
}

function* chunks(items: Sequence, length: number): Generator<Datum> {
  for (;;) {
    const chunk = toList(take(items, notNegative("slice", length)));
    if (chunk.length === 0) return;
    yield chunk;
  }
}

function* sliceWhere(items: Sequence, predicate: Lambda): Generator<Datum> {
  let run: Datum[] = [];
  let previous: Datum = null;
  for (const item of toList(items)) {
    const mark = predicate(item);
    if (run.length > 0 && !equal(mark, previous)) {
      yield run;
      run = [];
    }
    run.push(item);
    previous = mark;
  }
  if (run.length > 0) yield run;
}

function* splitWhere(items: Sequence, predicate: Lambda): Generator<Datum> {
  let run: Datum[] = [];
  for (const item of toList(items)) {
    if (isTruthy(predicate(item))) {
      yield run;
      run = [];
    } else run.push(item);
  }
  if (run.length > 0) yield run;
}
