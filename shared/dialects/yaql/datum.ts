import { kindOf } from "../../template/value.ts";
import { joinText, reserveItems, scan, spend } from "./budget.ts";
import type { Constant } from "./lexer.ts";

/** A value while an expression runs. There are more kinds than a template has. */
export type Datum = Constant | List | Dict | DatumSet | Opaque;
export type List = readonly Datum[];
export type Entry = readonly [Datum, Datum];
export type Collection = List | DatumSet | Sequence;

let opaqueCount = 0;

/** A value that equals only itself, unless it says what identifies it. */
export abstract class Opaque {
  /** As a message names it. */
  abstract readonly kind: string;
  private readonly serial = opaqueCount++;

  identity(): string {
    return String(this.serial);
  }

  isTruthy(): boolean {
    return true;
  }
}

/** Items that are worked out as they are read. */
export class Sequence extends Opaque implements Iterable<Datum> {
  readonly kind: string;

  /** A view, such as `values()`, has no `len` and is not spliced by `list`. */
  constructor(
    private readonly open: () => Iterator<Datum>,
    readonly isView = false,
  ) {
    super();
    this.kind = isView ? "a view (toList() makes it a list)" : "a lazy sequence (toList() makes it a list)";
  }

  /** Has no `return`, so a reader that stops early leaves the rest for the next one. */
  [Symbol.iterator](): Iterator<Datum> {
    const source = this.open();
    return {
      next() {
        spend();
        return source.next();
      },
    };
  }
}

export class Dict implements Iterable<Entry> {
  private readonly entries = new Map<Hash, Entry>();

  constructor(entries: Iterable<Entry> = []) {
    for (const [key, value] of entries) this.put(key, value);
  }

  get size(): number {
    return this.entries.size;
  }

  get(key: Datum): Datum | undefined {
    return this.entries.get(hash(key))?.[1];
  }

  /** Only for a dict that is still being built. The first spelling of a key stays: 1, not a later 1.0. */
  put(key: Datum, value: Datum): void {
    spend();
    const slot = hash(key);
    this.entries.set(slot, [this.entries.get(slot)?.[0] ?? key, value]);
  }

  [Symbol.iterator](): Iterator<Entry> {
    return this.entries.values();
  }
}

export class DatumSet implements Iterable<Datum> {
  private readonly members = new Map<Hash, Datum>();

  /** `keys()` and `items()` are views: `+` chains them where it would unite other sets. */
  constructor(
    members: Iterable<Datum> = [],
    readonly isView = false,
  ) {
    for (const member of members) this.add(member);
  }

  get size(): number {
    return this.members.size;
  }

  has(member: Datum): boolean {
    spend();
    return this.members.has(hash(member));
  }

  /** Only for a set that is still being built. Tells whether the member is new. */
  add(member: Datum): boolean {
    spend();
    const slot = hash(member);
    if (this.members.has(slot)) return false;
    this.members.set(slot, member);
    return true;
  }

  [Symbol.iterator](): Iterator<Datum> {
    return this.members.values();
  }
}

const pythonLists = new WeakSet<List>();

/** Most of yaql's lists are Python tuples. A few functions give Python lists, which print and compare differently. */
export function pythonList(items: List): List {
  pythonLists.add(items);
  return items;
}

export function isPythonList(items: List): boolean {
  return pythonLists.has(items);
}

export function isList(datum: Datum): datum is List {
  return Array.isArray(datum);
}

export function isNumber(datum: Datum): datum is bigint | number {
  return typeof datum === "bigint" || typeof datum === "number";
}

export function isCollection(datum: Datum): datum is Collection {
  return isList(datum) || datum instanceof DatumSet || datum instanceof Sequence;
}

export function isLazy(datum: Datum): datum is Sequence {
  return datum instanceof Sequence && !datum.isView;
}

export function isTruthy(datum: Datum): boolean {
  if (isList(datum)) return datum.length > 0;
  if (datum instanceof Dict || datum instanceof DatumSet) return datum.size > 0;
  if (datum instanceof Opaque) return datum.isTruthy();
  return typeof datum === "number" ? datum !== 0 : Boolean(datum);
}

export function describe(datum: Datum): string {
  if (isList(datum)) return "a list";
  if (datum instanceof Dict) return "a map";
  if (datum instanceof DatumSet) return "a set";
  return datum instanceof Opaque ? datum.kind : kindOf(datum);
}

export function equal(a: Datum, b: Datum): boolean {
  spend();
  if (isList(a) && isList(b)) {
    if (a.length !== b.length || isPythonList(a) !== isPythonList(b)) return false;
    return a.every((item, index) => equal(item, b[index] ?? null));
  }
  if (sizeOf(a) !== sizeOf(b)) return false;
  return hash(a) === hash(b);
}

/** Undefined for all but lists, dicts and sets. */
export function sizeOf(datum: Datum): number | undefined {
  if (isList(datum)) return datum.length;
  return datum instanceof Dict || datum instanceof DatumSet ? datum.size : undefined;
}

/** The same for equal values and for no others. */
type Hash = null | number | string;

function hash(datum: Datum): Hash {
  if (datum === null) return null;
  if (typeof datum === "string" && !datum.startsWith("\0")) return scan(datum);
  const number = isNumber(datum) || typeof datum === "boolean" ? Number(datum) : undefined;
  return number === undefined || Math.abs(number) >= 2 ** 53 ? `\0${spell(datum)}` : number;
}

function spell(datum: Datum): string {
  spend();
  if (typeof datum === "string") return `"${datum.length}:${scan(datum)}`;
  if (typeof datum === "number") return Number.isInteger(datum) ? spell(BigInt(datum)) : `~${datum}`;
  if (typeof datum === "bigint" || typeof datum === "boolean") return scan(BigInt(datum).toString(16));
  if (datum === null) return "null";
  if (datum instanceof Opaque) return `<${spell(datum.identity())}>`;
  const parts = Array.from<Datum, string>(datum, spell);
  reserveItems(parts.length);
  if (isList(datum)) return `[${joinText(parts, ",")}]`;
  return `${datum instanceof Dict ? "{" : "("}${joinText(parts.sort(), ",")})`;
}
