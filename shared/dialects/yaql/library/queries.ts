import { type Datum, DatumSet, isCollection, isTruthy, pythonList, type Sequence } from "../datum.ts";
import { failure } from "../errors.ts";
import { chain, lazy, map, memorize, metered, take } from "../sequences.ts";
import {
  ANY,
  COLLECTION,
  type Family,
  func,
  funcOrMethod,
  INDEX,
  INTEGER,
  ITEMS,
  KEYWORDS,
  LAMBDA,
  type Lambda,
  method,
  optional,
  rest,
} from "../signature.ts";

const WITH_PREDICATE = { collection: ITEMS, predicate: LAMBDA };
const WITH_SELECTOR = { collection: ITEMS, selector: LAMBDA };
const WITH_COUNT = { collection: ITEMS, count: INDEX };

const where = method(WITH_PREDICATE, ({ collection, predicate }) => lazy(filter(collection, predicate)));
const select = method(WITH_SELECTOR, ({ collection, selector }) => lazy(map(collection, selector)));

export const QUERIES: Family = {
  where,
  filter: where,
  select,
  map: select,
  selectMany: method(WITH_SELECTOR, ({ collection, selector }) => lazy(selectMany(collection, selector))),
  take: method(WITH_COUNT, ({ collection, count }) => lazy(take(collection, notNegative("take", count)))),
  limit: method(WITH_COUNT, ({ collection, count }) => lazy(take(collection, notNegative("limit", count)))),
  skip: method(WITH_COUNT, ({ collection, count }) => {
    let left = notNegative("skip", count);
    return lazy(filter(collection, () => left-- <= 0));
  }),
  takeWhile: method(WITH_PREDICATE, ({ collection, predicate }) => lazy(takeWhile(collection, predicate))),
  skipWhile: method(WITH_PREDICATE, ({ collection, predicate }) => {
    let isPast = false;
    return lazy(filter(collection, (item) => (isPast ||= !isTruthy(predicate(item)))));
  }),
  distinct: funcOrMethod({ collection: ITEMS, keySelector: optional(LAMBDA) }, ({ collection, keySelector }) => {
    const seen = new DatumSet();
    return lazy(filter(collection, (item) => seen.add(keySelector ? keySelector(item) : item)));
  }),
  append: funcOrMethod({ collection: ITEMS, args: rest(ANY) }, ({ collection, args }) =>
    lazy(chain([collection, args])),
  ),
  concat: funcOrMethod({ collections: rest(ITEMS) }, ({ collections }) => lazy(chain(collections))),
  enumerate: funcOrMethod({ collection: ITEMS, start: optional(INTEGER, 0n) }, ({ collection, start }) => {
    let index = start;
    return lazy(map(collection, (item) => pythonList([index++, item])));
  }),
  zip: method({ collections: rest(ITEMS) }, ({ collections }) => lazy(zip(collections))),
  zipLongest: method({ collections: rest(ITEMS), keywords: KEYWORDS }, ({ collections, keywords }) =>
    lazy(zip(collections, keywords.get("default") ?? null)),
  ),
  join: method(
    { collection1: ITEMS, collection2: COLLECTION, predicate: LAMBDA, selector: LAMBDA },
    ({ collection1, collection2, predicate, selector }) =>
      lazy(join(collection1, metered(memorize(collection2)), predicate, selector)),
  ),
  memorize: method({ collection: COLLECTION }, ({ collection }) => memorize(collection)),
  defaultIfEmpty: method({ collection: COLLECTION, default: COLLECTION }, ({ collection, default: fallback }) => {
    const items = memorize(collection);
    return items[Symbol.iterator]().next().done ? fallback : items;
  }),
  isIterable: func({ value: ANY }, ({ value }) => isCollection(value)),
};

export function notNegative(name: string, count: number): number {
  if (count < 0) throw failure(`${name}() cannot take a negative count.`);
  return count;
}

function* filter(items: Sequence, predicate: Lambda): Generator<Datum> {
  for (const item of items) if (isTruthy(predicate(item))) yield item;
}

function* takeWhile(items: Sequence, predicate: Lambda): Generator<Datum> {
  for (const item of items) {
    if (!isTruthy(predicate(item))) return;
    yield item;
  }
}

function* selectMany(items: Sequence, selector: Lambda): Generator<Datum> {
  for (const selected of map(items, selector)) yield* isCollection(selected) ? selected : [selected];
}

/** Ends with the shortest collection or, given a filler, with the longest. */
function* zip(collections: readonly Sequence[], filler?: Datum): Generator<Datum> {
  const iterators = collections.map((collection) => collection[Symbol.iterator]());
  for (;;) {
    const row: Datum[] = [];
    let ended = 0;
    for (const iterator of iterators) {
      const next = iterator.next();
      if (next.done && (filler === undefined || ++ended === iterators.length)) return;
      row.push(next.done ? (filler ?? null) : next.value);
    }
    yield row;
  }
}

function* join(left: Sequence, right: Sequence, predicate: Lambda, selector: Lambda): Generator<Datum> {
  for (const a of left) {
    for (const b of right) if (isTruthy(predicate(a, b))) yield selector(a, b);
  }
}
