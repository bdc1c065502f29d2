import { LIMITS } from "../../../limits.ts";
import { BYTES_PER_VALUE, sizeBudget } from "../../../template/budget.ts";
import { TemplateError } from "../../../template/diagnostics.ts";
import { type Expression, literal } from "../../../template/expression.ts";
import { isList, isMap, type Value, type ValueList } from "../../../template/value.ts";
import {
  expectMap,
  expectString,
  type FunctionDefinition,
  field,
  invalidArgument,
  isComputed,
  writtenEntries,
  wrongArgument,
} from "./definition.ts";
import { quoteKeys } from "./quote.ts";
import { checkTextLength, PIECE_COST, searchBudget, splitWithinLimit } from "./strings.ts";

export const repeatLists = define("Copies a template for each combination of the items of some lists.", {});

export const repeatListsOrMaps = define("Copies a template for each combination of list items or map keys.", {
  takesMaps: true,
});

export const repeatOrPair = define(
  "Copies a template for each combination of list items or map keys, or for each place in lists of equal length.",
  { takesMaps: true, canPair: true },
);

interface Abilities {
  readonly takesMaps?: boolean;
  readonly canPair?: boolean;
}

/** A placeholder, and what it stands for in turn. */
interface Loop {
  readonly placeholder: string;
  readonly items: ValueList;
}

function define(description: string, { takesMaps, canPair }: Abilities): FunctionDefinition {
  return {
    description,
    hasFixedParts: true,
    prepare(argument) {
      const entries = writtenEntries(argument);
      const [forEach, template] = [entries?.get("for_each"), entries?.get("template")];
      if (!forEach || !template) throw invalidArgument("Write the argument as a map with for_each and template.");
      if (!isComputed(forEach) && !writtenEntries(forEach)) throw invalidArgument("for_each must be a map.");
      const permutations = (canPair && entries?.get("permutations")) || literal(true);
      if (permutations.kind !== "literal" || typeof permutations.value !== "boolean") {
        throw invalidArgument("permutations must be written out as true or false.");
      }
      return { kind: "map", entries: new Map(Object.entries({ for_each: forEach, template, permutations })) };
    },
    apply(argument, _scope, _origin, written) {
      const forEach = expectMap(field(argument, "for_each"), "for_each");
      if (forEach.size === 0) throw invalidArgument("for_each needs at least one placeholder.");
      const pairs = field(argument, "permutations") === false;
      const loops = [...forEach].map((entry) => readLoop(entry, Boolean(takesMaps) && !pairs, written));
      if (pairs && new Set([...forEach.values()].filter(isList).map((list) => list.length)).size > 1) {
        throw invalidArgument("With permutations: false, the lists in for_each must be of equal length.");
      }
      return repeat(field(argument, "template"), loops, pairs);
    },
  };
}

function readLoop([placeholder, value]: [string, Value], takesMaps: boolean, written: Expression): Loop {
  if (value === null || isList(value)) return { placeholder, items: value ?? [] };
  if (takesMaps && isMap(value)) return { placeholder, items: [...value.keys()] };
  throw wrongArgument(
    `${quoteKeys([placeholder], written)} in for_each`,
    takesMaps ? "a list or map" : "a list",
    value,
  );
}

function repeat(template: Value, loops: readonly Loop[], pairs: boolean): ValueList {
  if (loops.some(({ items }) => items.length === 0)) return [];
  const count = loops.reduce((product, { items }) => (pairs ? 1 : product) * items.length, 1);
  if (count > LIMITS.repeatItems) {
    throw new TemplateError("LimitExceeded", `for_each asks for more than the limit of ${LIMITS.repeatItems} copies.`);
  }
  const copier = new Copier(loops);
  return Array.from({ length: count }, (_, index) => {
    // In a product the last placeholder varies fastest.
    let stride = count;
    const place = (length: number): number => {
      stride /= length;
      return pairs ? index : Math.floor(index / stride) % length;
    };
    return copier.copyFor(template, place);
  });
}

/** Fills in copies of a template, all within one budget. */
class Copier {
  private readonly size = sizeBudget();
  private readonly search = searchBudget();
  private choices: readonly (readonly [string, Value])[] = [];

  constructor(private readonly loops: readonly Loop[]) {}

  /** `place` is asked once for each loop, in order, which of its items to take. */
  copyFor(template: Value, place: (length: number) => number): Value {
    this.search.spend(this.loops.length * BYTES_PER_VALUE);
    this.choices = this.loops.map(({ placeholder, items }) => [placeholder, items[place(items.length)] ?? null]);
    return this.copy(template);
  }

  private copy(template: Value): Value {
    this.size.spend(BYTES_PER_VALUE);
    if (isList(template)) return template.map((item) => this.copy(item));
    if (isMap(template)) return new Map(Array.from(template, ([key, item]) => [this.fill(key), this.copy(item)]));
    return typeof template === "string" ? this.fill(template) : template;
  }

  /** Later placeholders are also found in what earlier ones put in. */
  private fill(template: string): string {
    let text = template;
    for (const [placeholder, item] of this.choices) {
      const replacement = expectString(item, "Each item in for_each");
      this.search.spend(text.length + BYTES_PER_VALUE);
      if (text.includes(placeholder)) text = this.replace(text, placeholder, replacement);
    }
    this.size.spend(text.length);
    return text;
  }

  private replace(text: string, placeholder: string, replacement: string): string {
    // Python finds an empty placeholder at both ends and between all characters.
    const parts = placeholder
      ? splitWithinLimit(text, placeholder)
      : ["", ...(text && splitWithinLimit(text, /(?:)/u)), ""];
    const length = text.length + (parts.length - 1) * (replacement.length - placeholder.length);
    checkTextLength(length);
    this.search.spend(length + parts.length * PIECE_COST);
    return parts.join(replacement);
  }
}
