import { DatumSet } from "../datum.ts";
import { difference } from "../operators.ts";
import { splice } from "../sequences.ts";
import { ANY, type Family, func, ITEMS, method, rest, SET } from "../signature.ts";

const TWO_SETS = { left: SET, right: SET };
const WITH_VALUES = { set: SET, values: rest(ANY) };

export const SETS: Family = {
  set: func({ args: rest(ANY) }, ({ args }) => new DatumSet(splice(args))),
  toSet: method({ collection: ITEMS }, ({ collection }) => new DatumSet(collection)),
  isSet: func({ arg: ANY }, ({ arg }) => arg instanceof DatumSet),
  add: method(WITH_VALUES, ({ set, values }) => new DatumSet([...set, ...values])),
  remove: method(WITH_VALUES, ({ set, values }) => difference(set, new DatumSet(values))),
  union: method(TWO_SETS, ({ left, right }) => new DatumSet([...left, ...right])),
  intersect: method(TWO_SETS, ({ left, right }) => new DatumSet([...left].filter((member) => right.has(member)))),
  difference: method(TWO_SETS, ({ left, right }) => difference(left, right)),
  symmetricDifference: method(
    TWO_SETS,
    ({ left, right }) => new DatumSet([...difference(left, right), ...difference(right, left)]),
  ),
};
