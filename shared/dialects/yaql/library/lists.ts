import { reserveItems } from "../budget.ts";
import { type Datum, Dict, describe, isCollection, isList, isPythonList, pythonList, Sequence } from "../datum.ts";
import { failure } from "../errors.ts";
import { characters } from "../python/strings.ts";
import { lazy, metered, splice, toList } from "../sequences.ts";
import {
  ANY,
  COLLECTION,
  type Family,
  func,
  INDEX,
  ITEMS,
  instance,
  LIST,
  method,
  optional,
  rest,
} from "../signature.ts";

const ONE = optional(INDEX, 1);

export const LISTS: Family = {
  list: func({ args: rest(ANY) }, ({ args }) => toList(splice(args))),
  toList: method({ collection: COLLECTION }, ({ collection }) =>
    isList(collection) && !isPythonList(collection) ? collection : toList(metered(collection)),
  ),
  isList: func({ arg: ANY }, ({ arg }) => isList(arg)),
  flatten: method({ collection: ITEMS }, ({ collection }) => lazy(flatten(collection))),
  insert: [
    method({ collection: LIST, position: INDEX, value: ANY }, ({ collection, position, value }) => {
      reserveItems(collection.length);
      return pythonList(collection.toSpliced(position, 0, value));
    }),
    method(
      { collection: instance("a lazy sequence", Sequence), position: INDEX, value: ANY },
      ({ collection, position, value }) => lazy(position < 0 ? collection : insert(collection, position, [value])),
    ),
  ],
  insertMany: method({ collection: ITEMS, position: INDEX, values: ITEMS }, ({ collection, position, values }) =>
    lazy(insert(collection, Math.max(0, position), values)),
  ),
  delete: method({ collection: ITEMS, position: INDEX, count: ONE }, ({ collection, position, count }) =>
    lazy(replace(collection, position, count, [])),
  ),
  replace: method(
    { collection: ITEMS, position: INDEX, value: ANY, count: ONE },
    ({ collection, position, value, count }) => lazy(replace(collection, position, count, [value])),
  ),
  replaceMany: method(
    { collection: ITEMS, position: INDEX, values: ITEMS, count: ONE },
    ({ collection, position, values, count }) => lazy(replace(collection, position, count, values)),
  ),
};

/** Python's `iter`, which also takes the characters of a string and the keys of a map. */
export function iterate(datum: Datum, requirement: string): Sequence {
  if (typeof datum === "string") return metered(characters(datum));
  if (datum instanceof Dict) return metered(Array.from(datum, ([key]) => key));
  if (isCollection(datum)) return metered(datum);
  throw failure(`${requirement}, but it is ${describe(datum)}.`);
}

function* flatten(items: Sequence): Generator<Datum> {
  for (const item of items) {
    if (isCollection(item)) yield* flatten(metered(item));
    else yield item;
  }
}

function* insert(items: Sequence, position: number, values: Iterable<Datum>): Generator<Datum> {
  let index = 0;
  for (const item of items) {
    if (index++ === position) yield* values;
    yield item;
  }
  if (position >= index) yield* values;
}

/** A negative count reaches to the end. If no item is in range, nothing is put in. */
function* replace(items: Sequence, position: number, count: number, values: Iterable<Datum>): Generator<Datum> {
  const end = count < 0 ? Infinity : position + count;
  let index = 0;
  for (const item of items) {
    if (index < position || index >= end) yield item;
    else if (index === Math.max(0, position)) yield* values;
    index++;
  }
}
