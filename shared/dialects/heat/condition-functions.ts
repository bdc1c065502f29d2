import type { Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { type Call, type Expression, literal } from "../../template/expression.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import { equals, isList } from "../../template/value.ts";
import type { Conditions, Operand, Truth } from "./conditions.ts";
import type { Macro, Parser, Use } from "./expressions.ts";
import { expectList, type FunctionDefinition, invalidArgument, writtenItems } from "./functions/definition.ts";
import { FAULTY, NOTHING } from "./placeholders.ts";

export const ifElse: Macro = {
  description: "Gives one of two values, by a condition.",
  expand(use, parser) {
    const advice = parser.context.version.dialect.name === "hot" ? " Leaving out the third needs 2021-04-16." : "";
    return choose(use, parser, items(use, 3, 3, `[condition, value if true, value if false].${advice}`));
  },
};

export const ifOrNothing: Macro = {
  description: "Gives one of two values, by a condition. With no second value, the item or entry is left out.",
  expand: (use, parser) =>
    choose(use, parser, items(use, 2, 3, "[condition, value if true], then any value if false.")),
};

function choose({ name, at }: Use, parser: Parser, [condition, ...branches]: readonly Document[]): Expression {
  const truth = condition && parser.stack().conditions.decide(condition);
  if (truth === undefined) parser.doubtful.push(...branches);
  const taken = branches[truth ? 0 : 1];
  const expression = truth === undefined ? FAULTY : taken ? parser.parse(taken) : NOTHING;
  // To a function that wants part of its argument written out, it is still a call.
  if (!parser.isInsideCall || expression === NOTHING) return expression;
  return { kind: "call", name, at, argument: expression, apply: (value) => value };
}

export const areEqual: FunctionDefinition = {
  description: "Says whether two values are equal.",
  prepare(argument) {
    if (writtenItems(argument)?.length === 2) return argument;
    throw invalidArgument("Write the argument as a list of two values.");
  },
  apply(argument) {
    const [left = null, right = null] = expectList(argument, "The argument");
    return equals(left, right);
  },
};

export const not = connective("Gives the opposite of a condition.", negate, (use) => {
  if (use.value === null) throw invalidArgument("Write a condition after it: a name, a boolean or a call.");
  return [use];
});

export const notInList = connective(not.description, negate, (use) => items(use, 1, 1, "[condition]."));

export const and = connective("Says whether all of two or more conditions hold.", stopAt(false), twoOrMore);

export const or = connective("Says whether any of two or more conditions holds.", stopAt(true), twoOrMore);

type Combine = (operands: readonly Operand[], conditions: Conditions) => Truth;

/** A connective evaluates its own operands, since one that is unknown need not make the result unknown. */
function connective(description: string, combine: Combine, operandsOf: (use: Use) => readonly Document[]): Macro {
  return {
    description,
    expand(use, parser) {
      const { conditions } = parser.stack();
      const { depth } = parser;
      const operands = operandsOf(use).map((one): [Expression, Site] => [parser.parse(one), one.at]);
      // As in Heat, calls are all evaluated first. Only named conditions are spared by stopping early.
      const evaluated = (): Operand[] => operands.map(([expression, at]) => conditions.operand(expression, at, depth));
      const apply: Call["apply"] = () => combine(evaluated(), conditions) ?? UNKNOWN;
      return { kind: "call", name: use.name, at: use.at, argument: literal(null), apply };
    },
  };
}

function negate([operand]: readonly Operand[], conditions: Conditions): Truth {
  const truth = operand && conditions.holds(operand);
  return truth === undefined ? undefined : !truth;
}

function stopAt(decisive: boolean): Combine {
  return (operands, conditions) => {
    let isKnown = true;
    for (const operand of operands) {
      // What follows an unknown may never be looked at, so its faults do not count.
      const truth: Truth = (isKnown ? conditions : conditions.inDoubt).holds(operand);
      if (truth === decisive) return decisive;
      isKnown &&= truth !== undefined;
    }
    return isKnown ? !decisive : undefined;
  };
}

function twoOrMore(use: Use): Document[] {
  return items(use, 2, Infinity, "two or more conditions.");
}

function items({ value, at }: Use, fewest: number, most: number, form: string): Document[] {
  if (!isList(value) || value.length < fewest || value.length > most) {
    throw invalidArgument(`Write the argument as a list: ${form}`);
  }
  return value.map((item, index) => ({ value: item, at: at.child(index) }));
}
