import { boundedInteger, spend } from "../budget.ts";
import { type Datum, DatumSet, isTruthy, type Sequence } from "../datum.ts";
import { failure } from "../errors.ts";
import { lazy, map, memorize, take } from "../sequences.ts";
import {
  ANY,
  BOOLEAN,
  type Family,
  func,
  INDEX,
  INTEGER,
  ITEMS,
  LAMBDA,
  type Lambda,
  method,
  optional,
} from "../signature.ts";
import { iterate } from "./lists.ts";

const OFF = optional(BOOLEAN, false);

export const GENERATORS: Family = {
  range: [
    func({ stop: INTEGER }, ({ stop }) => lazy(count(0n, 1n, stop))),
    func({ start: INTEGER, stop: INTEGER, step: optional(INTEGER, 1n) }, ({ start, stop, step }) => {
      if (step === 0n) throw failure("range() cannot take a step of zero.");
      return lazy(count(start, step, stop));
    }),
  ],
  sequence: func({ start: optional(INTEGER, 0n), step: optional(INTEGER, 1n) }, ({ start, step }) =>
    lazy(count(start, step)),
  ),
  repeat: method({ value: ANY, times: optional(INDEX, -1) }, ({ value, times }) =>
    lazy(take(cycle([value]), times < 0 ? Infinity : times)),
  ),
  cycle: method({ collection: ITEMS }, ({ collection }) => lazy(cycle(memorize(collection)))),
  generate: func(
    { initial: ANY, predicate: LAMBDA, producer: LAMBDA, selector: optional(LAMBDA), decycle: OFF },
    ({ initial, predicate, producer, selector, decycle }) =>
      selecting(generate(initial, predicate, producer, decycle), selector),
  ),
  generateMany: func(
    { initial: ANY, producer: LAMBDA, selector: optional(LAMBDA), decycle: OFF, depthFirst: OFF },
    ({ initial, producer, selector, decycle, depthFirst }) =>
      selecting(traverse(initial, producer, decycle, depthFirst), selector),
  ),
};

function selecting(items: Iterable<Datum>, selector: Lambda | undefined): Sequence {
  return lazy(selector ? map(items, selector) : items);
}

function* count(start: bigint, step: bigint, stop?: bigint): Generator<Datum> {
  for (let value = start; stop === undefined || (step > 0n ? value < stop : value > stop); value += step) {
    yield boundedInteger(value);
  }
}

function* cycle(items: Iterable<Datum>): Generator<Datum> {
  if (items[Symbol.iterator]().next().done) return;
  for (;;) yield* items;
}

function* generate(initial: Datum, predicate: Lambda, producer: Lambda, decycle: boolean): Generator<Datum> {
  const seen = new DatumSet();
  for (let item = initial; isTruthy(predicate(item)) && (!decycle || seen.add(item)); item = producer(item)) yield item;
}

function* traverse(initial: Datum, producer: Lambda, decycle: boolean, depthFirst: boolean): Generator<Datum> {
  const seen = new DatumSet();
  const waiting = [initial];
  for (let head = 0; head < waiting.length; ) {
    spend();
    const item = (depthFirst ? waiting.pop() : waiting[head++]) ?? null;
    if (decycle && !seen.add(item)) continue;
    yield item;
    const children = Array.from(iterate(producer(item), "The producer of generateMany() must give a collection"));
    for (const child of depthFirst ? children.reverse() : children) waiting.push(child);
  }
}
