import { reserveItems } from "./budget.ts";
import { type Collection, type Datum, DatumSet, equal, isLazy, isList, type List, Sequence } from "./datum.ts";

/** A sequence that can be read once, like a Python iterator. */
export function lazy(items: Iterable<Datum>): Sequence {
  const iterator = items[Symbol.iterator]();
  return new Sequence(() => iterator);
}

/** The items of a collection, at a step each. */
export function metered(collection: Collection): Sequence {
  return collection instanceof Sequence ? collection : new Sequence(() => collection[Symbol.iterator]());
}

export function toList(items: Iterable<Datum>): List {
  const list = Array.from(items);
  reserveItems(list.length);
  return list;
}

/** A sequence that can be read again, from the items that it has seen. */
export function memorize(collection: Collection): Collection {
  if (!(collection instanceof Sequence)) return collection;
  const source = collection[Symbol.iterator]();
  const seen: Datum[] = [];
  return new Sequence(function* () {
    for (let index = 0; ; index++) {
      if (index === seen.length) {
        const next = source.next();
        if (next.done) return;
        seen.push(next.value);
      }
      yield seen[index] ?? null;
    }
  });
}

export function includes(collection: Collection, wanted: Datum): boolean {
  if (collection instanceof DatumSet) return collection.has(wanted);
  for (const item of collection) if (equal(item, wanted)) return true;
  return false;
}

export function* map<T>(items: Iterable<Datum>, selector: (item: Datum) => T): Generator<T> {
  for (const item of items) yield selector(item);
}

export function* chain(parts: readonly Iterable<Datum>[]): Generator<Datum> {
  for (const part of parts) yield* part;
}

/** Reads no item beyond the last one that it gives. */
export function* take(items: Iterable<Datum>, count: number): Generator<Datum> {
  let left = count;
  if (left === 0) return;
  for (const item of items) {
    yield item;
    if (--left === 0) return;
  }
}

/** Puts the items of lazy sequences in their place, and leaves other collections whole. */
export function* splice(items: Iterable<Datum>): Generator<Datum> {
  for (const item of items) {
    if (isLazy(item)) yield* splice(item);
    else yield item;
  }
}

/** The items of a list without copying, or of another collection in a new list. */
export function asList(collection: Collection): List {
  return isList(collection) ? collection : toList(metered(collection));
}
