import { type Site, TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { type Call, type Expression, literal } from "../../template/expression.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "./context.ts";
import type { NameKind } from "./functions/definition.ts";
import type { FunctionEntry } from "./versions.ts";

/** A call that names something. Whether it exists is settled for each stack, as the name may come from a parameter. */
export interface Mention {
  readonly kind: NameKind;
  readonly name: Expression;
  readonly call: Call;
}

export interface Parsed {
  readonly expression: Expression;
  /** Inner calls come before the calls around them. */
  readonly mentions: readonly Mention[];
}

/** What stands in for a faulty part, so that nothing that merely follows from the fault is reported. */
export const FAULTY: Expression = literal(UNKNOWN);

export function parseExpression({ value, at }: Document, context: Context): Parsed {
  const parser = new Parser(context);
  return { expression: parser.parse(value, at), mentions: parser.mentions };
}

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

class Parser {
  readonly mentions: Mention[] = [];

  constructor(private readonly context: Context) {}

  parse(value: Value, at: Site): Expression {
    if (isMap(value)) return this.map(value, at);
    if (!isList(value)) return literal(value);
    const items = value.map((item, index) => this.parse(item, at.child(index)));
    return items.every(isConstant) ? literal(value) : { kind: "list", items };
  }

  private map(map: ValueMap, at: Site): Expression {
    const entries = new Map<string, Expression>();
    let constant = true;
    for (const [key, value] of map) {
      const site = at.child(key);
      const entry = map.size === 1 ? this.context.version.functions.get(key) : undefined;
      if (entry) return this.context.problems.attempt(site, () => this.call(key, entry, value, site)) ?? FAULTY;
      const expression = this.parse(value, site);
      entries.set(key, expression);
      constant &&= isConstant(expression);
    }
    return constant ? literal(map) : { kind: "map", entries };
  }

  private call(name: string, entry: FunctionEntry, written: Value, at: Site): Call {
    const { origin, version } = this.context;
    if (entry === "unsupported") {
      throw new TemplateError("UnsupportedFeature", `The function ${name} is not supported by Hearth.`, at, entry);
    }
    if ("removedFor" in entry) {
      const message = `The function ${name} is not in version ${version.date}. Use ${entry.removedFor} instead.`;
      throw new TemplateError("RemovedFunction", message);
    }
    const parsed = this.parse(written, at);
    const argument = withName(name, () => entry.prepare?.(parsed) ?? parsed);
    const call: Call = { kind: "call", name, at, argument, apply: (value, scope) => entry.apply(value, scope, origin) };
    const named = entry.names?.(argument);
    if (named) this.mentions.push({ kind: named.kind, name: named.name, call });
    return call;
  }
}

function isConstant(expression: Expression): boolean {
  return expression.kind === "literal" && expression !== FAULTY;
}

function withName(name: string, prepare: () => Expression): Expression {
  try {
    return prepare();
  } catch (error) {
    throw error instanceof TemplateError ? new TemplateError(error.code, `${name}: ${error.message}`) : error;
  }
}
