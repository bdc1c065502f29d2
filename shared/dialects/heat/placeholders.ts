import { type Call, type Expression, literal } from "../../template/expression.ts";
import { UNKNOWN } from "../../template/unknown.ts";

/** What stands in for a faulty or undecided part, so that nothing that merely follows from it is reported. */
export const FAULTY: Expression = literal(UNKNOWN);

/** What `if` gives when it has no branch to take. It vanishes from a list or map, and elsewhere it is null. */
export const NOTHING: Expression = literal(null);

/** A copy of `expression` in which the given calls are faulty. */
export function without(expression: Expression, calls: ReadonlySet<Call>): Expression {
  switch (expression.kind) {
    case "literal":
      return expression;
    case "list":
      return { kind: "list", items: expression.items.map((item) => without(item, calls)) };
    case "map":
      return { kind: "map", entries: new Map([...expression.entries].map(([key, one]) => [key, without(one, calls)])) };
    case "call":
      return calls.has(expression) ? FAULTY : { ...expression, argument: without(expression.argument, calls) };
  }
}
