import { type Problems, TemplateError } from "../../template/diagnostics.ts";
import { type Call, type Expression, evaluate } from "../../template/expression.ts";
import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { isList, kindOf, type Value, type ValueMap } from "../../template/value.ts";
import { findFile, missingFile } from "../files.ts";
import { hint } from "../shape.ts";
import { type Mention, type Parsed, without } from "./expressions.ts";
import type { NameKind, Origin } from "./functions/definition.ts";

/** What one stack has that its expressions can name. */
export interface Names {
  readonly parameters: ValueMap;
  /** Parameters whose values no message may quote. */
  readonly secret: ReadonlySet<string>;
  readonly resources: ReadonlySet<string>;
  readonly origin: Origin;
}

/** The resources that some expressions name. */
export class Dependencies {
  readonly names = new Set<string>();
  /** False if a name comes from a value that is not known yet. */
  complete = true;
}

/** Checks what expressions name, and evaluates those that must be known before anything is created. */
export class Linker {
  constructor(
    readonly names: Names,
    readonly problems: Problems,
  ) {}

  /** Reports each call that names something missing, and leaves an unknown in its place. */
  link({ expression, mentions }: Parsed, dependencies = new Dependencies()): Expression {
    let faulty: Set<Call> | undefined;
    for (const mention of mentions) {
      const name = faulty ? without(mention.name, faulty) : mention.name;
      if (this.problems.attempt(mention.call.at, () => this.check(mention, name, dependencies))) continue;
      faulty = (faulty ?? new Set()).add(mention.call);
    }
    return faulty ? without(expression, faulty) : expression;
  }

  /** Evaluates from parameters alone. `later` answers for anything else. */
  evaluateEarly(expression: Expression, later: () => Value = tooEarly): { value: Value; isSecret: boolean } {
    if (expression.kind === "literal") return { value: expression.value, isSecret: false };
    let isSecret = false;
    const parameter = (name: string): Value | undefined => {
      isSecret ||= this.names.secret.has(name);
      return this.names.parameters.get(name);
    };
    const value = evaluate(expression, {
      parameter,
      reference: later,
      attribute: later,
      allAttributes: later,
      facade: later,
      zones: later,
    });
    return { value, isSecret };
  }

  private check({ kind, call }: Mention, expression: Expression, dependencies: Dependencies): true {
    // Only the order of resources needs a computed name this early. Any other may depend on what is deployed.
    const { value, isSecret } = this.evaluateEarly(expression, kind === "resource" ? tooEarly : () => UNKNOWN);
    // A call may give get_param its whole argument, path and all.
    const name = kind === "parameter" && isList(value) ? (value[0] ?? null) : value;
    if (typeof name !== "string") {
      const message = `${call.name}: The ${kind}'s name must be a string, but it is ${kindOf(name)}.`;
      throw new TemplateError("InvalidArgument", message);
    }
    if (isUnknown(name)) {
      dependencies.complete &&= kind !== "resource";
    } else if (!this.exists(kind, name)) {
      const { code, message } = this.missing(kind, isSecret ? "******" : name);
      throw new TemplateError(code, `${call.name}: ${message}`);
    } else if (kind === "resource") {
      dependencies.names.add(name);
    }
    return true;
  }

  private exists(kind: NameKind, name: string): boolean {
    const { parameters, resources, origin } = this.names;
    if (kind === "file") return findFile(origin.files, name, origin.file) !== undefined;
    return (kind === "resource" ? resources : parameters).has(name);
  }

  missing(kind: NameKind, name: string): TemplateError {
    const { parameters, resources, origin } = this.names;
    if (kind === "file") return missingFile(origin.files, name, this.problems);
    const [code, own, others, otherAdvice] =
      kind === "resource"
        ? ["UnknownResource", resources, parameters, " It is a parameter, which get_param reads."]
        : ["UnknownParameter", parameters, resources, " It is a resource, whose id get_resource gives."];
    const advice = others.has(name) ? otherAdvice : hint(name, own.keys(), this.problems);
    return new TemplateError(
      code,
      `This template has no ${kind} named "${name}".${advice || ` Declare it under ${kind}s.`}`,
    );
  }
}

function tooEarly(): never {
  throw new TemplateError("NeededEarly", "This value is needed before anything is created. Take it from a parameter.");
}
