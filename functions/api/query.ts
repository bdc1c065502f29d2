import type { Standing } from "../../shared/engine/state.ts";
import { LIMITS } from "../../shared/limits.ts";
import { didYouMean } from "../../shared/template/diagnostics.ts";
import { badRequest } from "./errors.ts";

/** What a filter's key compares with: it passes if one of the values asked for is among these. */
export type Filters<T> = Readonly<Record<string, (item: T) => readonly (string | undefined)[]>>;

/** A query string. Clients repeat keys after a redirect, so a key that takes one value takes the last. */
export class Query {
  private readonly search: URLSearchParams;

  constructor(readonly raw: string) {
    this.search = new URLSearchParams(raw);
  }

  all(key: string): string[] {
    return this.search.getAll(key).filter((value) => value !== "");
  }

  text(key: string): string | undefined {
    return this.all(key).at(-1);
  }

  /** Values that are separated by commas, or given under the key more than once. */
  list(key: string): string[] {
    return this.all(key).flatMap((value) => value.split(","));
  }

  choice<const Choice extends string>(key: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(key);
    const choice = choices.find((one) => one === text?.toLowerCase());
    if (text !== undefined && !choice) throw badRequest(`${key} must be ${choices.join(" or ")}, not "${text}".`);
    return choice;
  }

  flag(key: string): boolean | undefined {
    const choice = this.choice(key, ["true", "false"]);
    return choice && choice === "true";
  }

  count(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    if (!/^\d+$/.test(text)) throw badRequest(`${key} must be a whole number, not "${text}".`);
    return Number(text);
  }

  get limit(): number {
    return Math.min(this.count("limit") ?? Infinity, LIMITS.pageItems);
  }

  /** As in Heat, the order is newest first unless a key or a direction is named. */
  get isDescending(): boolean {
    const direction = this.choice("sort_dir", ["asc", "desc"]);
    return direction ? direction === "desc" : this.all("sort_keys").length === 0;
  }

  sortKeys<const Key extends string>(known: readonly Key[]): Key[] {
    return this.list("sort_keys").map((text) => {
      const key = known.find((one) => one === text);
      if (!key) throw badRequest(`Cannot sort by "${text}". sort_keys takes ${known.join(", ")}.`);
      return key;
    });
  }

  matcher<T>(filters: Filters<T>): (item: T) => boolean {
    const tests = Object.entries(filters)
      .map(([key, valuesOf]) => ({ wanted: new Set<string | undefined>(this.all(key)), valuesOf }))
      .filter(({ wanted }) => wanted.size > 0);
    return (item) => tests.every(({ wanted, valuesOf }) => valuesOf(item).some((value) => wanted.has(value)));
  }

  refuseOthersThan(known: readonly string[]): void {
    const other = [...this.search.keys()].find((key) => !known.includes(key));
    if (other === undefined) return;
    throw badRequest(`Unknown filter "${other}".${didYouMean(other, known)} This route takes ${known.join(", ")}.`);
  }

  /** The same query, for the page that follows this item. */
  after(marker: string): string {
    const search = new URLSearchParams(this.search);
    search.set("marker", marker);
    return search.toString();
  }
}

/** A status filter takes `FAILED` or `CREATE_FAILED`, in either case. */
export function statusNames({ action, status }: Standing): string[] {
  return [status, `${action}_${status}`].flatMap(inEitherCase);
}

export function actionNames({ action }: Standing): string[] {
  return inEitherCase(action);
}

function inEitherCase(name: string): string[] {
  return [name, name.toLowerCase()];
}
