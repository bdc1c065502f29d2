import { LIMITS } from "../../limits.ts";
import type { Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import type { Expression } from "../../template/expression.ts";
import { MASK } from "../../template/mask.ts";
import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { isMap, kindOf, type Value } from "../../template/value.ts";
import { hint } from "../shape.ts";
import { type Parsed, parseExpression } from "./expressions.ts";
import type { Linker } from "./linker.ts";
import { FAULTY } from "./placeholders.ts";

/** Undefined if it depends on a value that is not known yet, or on a fault that has been reported. */
export type Truth = boolean | undefined;

/** What stands in the place of a condition, once evaluated: a boolean or the name of a condition, if all is well. */
export interface Operand extends Document {
  readonly isSecret: boolean;
  /** Lists and maps around it, in the condition that it is part of. */
  readonly depth: number;
}

/** The conditions of one stack. Each is evaluated when it is first used, and once. */
export class Conditions {
  private readonly decided = new Map<string, Truth>();
  /** The conditions being evaluated, outermost first. */
  private readonly trail = new Set<string>();
  private depth = 0;

  constructor(
    private readonly definitions: ReadonlyMap<string, Document>,
    private readonly linker: Linker,
  ) {}

  /** The same conditions, for a part of the template that may not count. They report nothing. */
  get inDoubt(): Conditions {
    return this.linker.inDoubt.conditions;
  }

  /** Checks the shape of every definition, whether or not it is used. */
  checkDefinitions(): void {
    for (const [name, definition] of this.definitions) this.parse(name, definition);
  }

  /** For the condition of a resource, an output or an `if`. */
  decide(written: Document): Truth {
    const parsed = parseExpression(written, "conditionFunctions", this.linker);
    return this.holds(this.operand(this.link(parsed), written.at, 0));
  }

  operand(expression: Expression, at: Site, depth: number): Operand {
    const evaluated = this.linker.problems.attempt(at, () => this.linker.evaluateEarly(expression));
    return { value: UNKNOWN, isSecret: false, ...evaluated, at, depth };
  }

  holds(operand: Operand): Truth {
    const { value, at } = operand;
    if (isUnknown(value)) return undefined;
    if (typeof value === "string") return this.named(value, operand);
    // Heat takes null for no condition at all.
    if (typeof value === "boolean" || value === null) return value ?? true;
    const advice = isMap(value) && value.has("Condition") ? " Write the condition's name by itself." : "";
    const message = `A condition must be a name, a boolean or a call that gives one, but this is ${kindOf(value)}.`;
    return this.fault("InvalidCondition", message + advice, at);
  }

  private named(name: string, { at, isSecret, depth }: Operand): Truth {
    if (this.decided.has(name)) return this.decided.get(name);
    const definition = this.definitions.get(name);
    if (!definition) return this.undeclared(isSecret ? MASK : name, at);
    if (this.trail.has(name)) return this.circular(name, definition.at);
    if (this.depth + depth > LIMITS.conditionDepth) {
      const message = `Conditions refer to one another past the limit of ${LIMITS.conditionDepth} levels. Shorten the chain.`;
      return this.fault("LimitExceeded", message, at);
    }
    this.trail.add(name);
    this.depth += depth;
    const truth = this.evaluate(name, definition);
    this.depth -= depth;
    this.trail.delete(name);
    this.decided.set(name, truth);
    return truth;
  }

  private evaluate(name: string, definition: Document): Truth {
    const parsed = this.parse(name, definition);
    if (!parsed) return undefined;
    const { value } = this.operand(this.link(parsed), definition.at, 0);
    if (typeof value === "boolean") return value;
    return isUnknown(value) ? undefined : this.notBoolean(name, "gives", value, definition.at);
  }

  private parse(name: string, definition: Document): Parsed | undefined {
    const parsed = parseExpression(definition, "conditionFunctions", this.linker);
    const { expression } = parsed;
    if (typeof definition.value === "boolean" || expression.kind === "call" || expression === FAULTY) return parsed;
    return this.notBoolean(name, "is", definition.value, definition.at);
  }

  private link(parsed: Parsed): Expression {
    return this.linker.faultyCalls(parsed).size > 0 ? FAULTY : parsed.expression;
  }

  private notBoolean(name: string, verb: string, value: Value, at: Site): undefined {
    const equals = this.linker.context.version.dialect.name === "cfn" ? "Fn::Equals" : "equals";
    const message = `The condition "${name}" ${verb} ${kindOf(value)}, not a boolean. Compare values with ${equals}.`;
    return this.fault("InvalidCondition", message, at);
  }

  private undeclared(name: string, at: Site): undefined {
    const { problems, version } = this.linker.context;
    const advice =
      hint(name, this.definitions.keys(), problems) || ` Declare it under ${version.dialect.spell("conditions")}.`;
    return this.fault("UnknownCondition", `This template has no condition named "${name}".${advice}`, at);
  }

  private circular(name: string, at: Site): undefined {
    const trail = [...this.trail];
    const chain = [...trail.slice(trail.indexOf(name)), name].map((one) => `"${one}"`).join(" needs ");
    const message = `These conditions form a cycle: ${chain}. Define one of them from parameters alone.`;
    return this.fault("ConditionCycle", message, at);
  }

  private fault(code: string, message: string, at: Site): undefined {
    this.linker.problems.error(code, message, at);
    return undefined;
  }
}
