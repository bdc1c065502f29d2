import { LRUCache } from "lru-cache";
import { LIMITS } from "../../limits.ts";
import type { Value } from "../../template/value.ts";
import { withinBudget } from "./budget.ts";
import { Context } from "./context.ts";
import { fromValue, toValue } from "./conversion.ts";
import { Dict } from "./datum.ts";
import { evaluate } from "./evaluator.ts";
import { LIBRARY } from "./library/index.ts";
import { type Node, parse } from "./parser.ts";

const ROOT = new Context(LIBRARY);
const parsed = new LRUCache<string, Node>({
  max: 1000,
  maxSize: 10 * LIMITS.yaqlCharacters,
  sizeCalculation: (_, source) => source.length,
  memoMethod: (source) => parse(source),
});

/** Throws TemplateError if `source` is not an expression. */
export function checkYaql(source: string): void {
  parsed.memo(source);
}

/** Evaluates an expression with `data` as `$.data`. Throws TemplateError. */
export function evaluateYaql(source: string, data: Value): Value {
  const node = parsed.memo(source);
  return withinBudget(() => toValue(evaluate(node, ROOT.with([new Dict([["data", fromValue(data)]])]))));
}
