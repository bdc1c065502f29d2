import { type Datum, DatumSet, Dict, describe, type Entry, isList, type List, Sequence } from "../datum.ts";
import { failure } from "../errors.ts";
import { chain, includes, map } from "../sequences.ts";
import {
  ANY,
  DICT,
  type Family,
  func,
  INDEX,
  ITEMS,
  LAMBDA,
  type Lambda,
  method,
  optional,
  pairs,
  positional,
  rest,
} from "../signature.ts";
import { iterate } from "./lists.ts";

export const DICTS: Family = {
  dict: [
    func({ items: positional(ITEMS) }, ({ items }) => new Dict(map(items, toEntry))),
    func({ entries: pairs(ANY) }, ({ entries }) => new Dict(entries)),
  ],
  toDict: method(
    { collection: ITEMS, keySelector: LAMBDA, valueSelector: optional(LAMBDA) },
    ({ collection, keySelector, valueSelector }) =>
      new Dict(map<Entry>(collection, (item) => [keySelector(item), valueSelector ? valueSelector(item) : item])),
  ),
  isDict: func({ arg: ANY }, ({ arg }) => arg instanceof Dict),
  get: method({ dict: DICT, key: ANY, default: optional(ANY, null) }, ({ dict, key, default: fallback }) => {
    const value = dict.get(key);
    return value === undefined ? fallback : value;
  }),
  keys: method(
    { dict: DICT },
    ({ dict }) =>
      new DatumSet(
        Array.from(dict, ([key]) => key),
        true,
      ),
  ),
  values: method({ dict: DICT }, ({ dict }) => values(dict)),
  items: method({ dict: DICT }, ({ dict }) => new DatumSet(dict, true)),
  containsKey: method({ dict: DICT, key: ANY }, ({ dict, key }) => dict.get(key) !== undefined),
  containsValue: method({ dict: DICT, value: ANY }, ({ dict, value }) => includes(values(dict), value)),
  set: [
    method({ dict: positional(DICT), entries: pairs(ANY) }, ({ dict, entries }) => new Dict([...dict, ...entries])),
    method({ dict: DICT, replacements: DICT }, ({ dict, replacements }) => new Dict([...dict, ...replacements])),
    method({ dict: DICT, key: ANY, value: ANY }, ({ dict, key, value }) => new Dict([...dict, [key, value]])),
  ],
  delete: method({ dict: DICT, keys: rest(ANY) }, ({ dict, keys }) => without(dict, keys)),
  deleteAll: method({ dict: DICT, keys: ITEMS }, ({ dict, keys }) => without(dict, keys)),
  mergeWith: method(
    {
      dict: DICT,
      another: DICT,
      listMerger: optional(LAMBDA),
      itemMerger: optional(LAMBDA),
      maxLevels: optional(INDEX, 0),
    },
    ({ dict, another, listMerger, itemMerger, maxLevels }) =>
      merge(dict, another, { listMerger, itemMerger }, maxLevels),
  ),
};

function toEntry(item: Datum): Entry {
  const [key, value] = iterate(item, "Each item of dict() must be a pair");
  if (key === undefined || value === undefined) throw failure("Each item of dict() must have a key and a value.");
  return [key, value];
}

function values(dict: Dict): Sequence {
  return new Sequence(function* () {
    for (const [, value] of dict) yield value;
  }, true);
}

function without(dict: Dict, keys: Iterable<Datum>): Dict {
  const unwanted = new DatumSet(keys);
  return new Dict([...dict].filter(([key]) => !unwanted.has(key)));
}

interface Mergers {
  readonly listMerger: Lambda | undefined;
  readonly itemMerger: Lambda | undefined;
}

/** Goes no deeper once `levels` is 1, so 0 has no end. */
function merge(base: Dict, overlay: Dict, mergers: Mergers, levels: number): Dict {
  const result = new Dict(base);
  for (const [key, value] of overlay) {
    const old = base.get(key);
    result.put(key, old === undefined ? value : mergeValues(old, value, mergers, levels));
  }
  return result;
}

function mergeValues(old: Datum, value: Datum, mergers: Mergers, levels: number): Datum {
  const { listMerger, itemMerger } = mergers;
  if (levels === 1 || !(value instanceof Dict || isList(value))) return itemMerger ? itemMerger(old, value) : value;
  if (old instanceof Dict && value instanceof Dict) return merge(old, value, mergers, levels - 1);
  if (isList(old) && isList(value)) return (listMerger ?? unite)(old, value);
  throw failure(`mergeWith() cannot merge ${describe(old)} with ${describe(value)}.`);
}

function unite(a: List, b: List): List {
  return [...new DatumSet(chain([a, b]))];
}
