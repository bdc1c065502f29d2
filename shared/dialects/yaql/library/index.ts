import type { Family, Overload } from "../signature.ts";
import { AGGREGATES } from "./aggregates.ts";
import { CONTROL } from "./control.ts";
import { DATES } from "./dates.ts";
import { DICTS } from "./dicts.ts";
import { GENERATORS } from "./generators.ts";
import { GROUPING } from "./grouping.ts";
import { LISTS } from "./lists.ts";
import { NUMBERS } from "./numbers.ts";
import { QUERIES } from "./queries.ts";
import { REGEXES } from "./regexes.ts";
import { SETS } from "./sets.ts";
import { STRINGS } from "./strings.ts";

/** Under the headings that `docs/yaql.md` uses. */
export const FAMILIES: Readonly<Record<string, Family>> = {
  Queries: QUERIES,
  Aggregates: AGGREGATES,
  "Ordering and grouping": GROUPING,
  Generators: GENERATORS,
  Lists: LISTS,
  Maps: DICTS,
  Sets: SETS,
  Strings: STRINGS,
  Regexes: REGEXES,
  Numbers: NUMBERS,
  Control: CONTROL,
  Dates: DATES,
};

export const LIBRARY: ReadonlyMap<string, readonly Overload[]> = merge(Object.values(FAMILIES));

function merge(families: readonly Family[]): Map<string, Overload[]> {
  const library = new Map<string, Overload[]>();
  for (const [name, overloads] of families.flatMap((family) => Object.entries(family))) {
    library.set(name, (library.get(name) ?? []).concat(overloads));
  }
  return library;
}
