import { LIMITS } from "../../limits.ts";
import { didYouMean, type Site, TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isUnknown } from "../../template/unknown.ts";
import { isList, isMap, kindOf, type Value, type ValueMap } from "../../template/value.ts";
import { hint } from "../shape.ts";
import { within } from "./lists.ts";
import type { Definition, Definitions, Schema, Scope } from "./model.ts";

type Path = readonly (string | number)[];

interface Fault {
  readonly code: string;
  readonly path: Path;
  /** Follows the name of the place, and ends the sentence. */
  readonly complaint: string;
}

interface Manner {
  isCall(value: Value): boolean;
  /** Names text that should have been something else. */
  describe(text: string): string;
  suggest(name: string, names: Iterable<string>): string;
  report(fault: Fault): void;
}

/** Checks a value from a template, reports every fault, and fills in the defaults of its data type. */
export function conformWritten({ value, at }: Document, schema: Schema, subject: string, scope: Scope): Document {
  const { problems, isCall } = scope;
  const walk = new Walk({
    isCall,
    describe: (text) => (text.length <= 60 ? `"${text}"` : "a string"),
    suggest: (name, names) => hint(name, names, problems),
    report(fault) {
      const site = fault.path.reduce<Site>((parent, step) => parent.child(step), at);
      problems.error(fault.code, sentence(subject, fault), site);
    },
  });
  return { value: problems.attempt(at, () => walk.conform(value, schema, [])) ?? value, at };
}

/** For a value that may be secret: throws a TemplateError that does not quote it. */
export function conformGiven(value: Value, schema: Schema, subject: string, isCall: Scope["isCall"]): Value {
  const report = (fault: Fault): never => {
    throw new TemplateError(fault.code, sentence(subject, fault));
  };
  return new Walk({ isCall, describe: () => "a string", suggest: didYouMean, report }).conform(value, schema, []);
}

/** A definition's default, filled in. Its faults are reported where it is defined. */
export function defaultOf(definition: Definition, { isCall, problems }: Scope): Document | undefined {
  const written = definition.default;
  if (!written) return undefined;
  const filled = problems.attempt(written.at, () => fillDefault(definition, isCall, 0));
  return { value: filled?.value ?? written.value, at: written.at };
}

function sentence(subject: string, { path, complaint }: Fault): string {
  return `${path.length > 0 ? `The entry "${path.join(".")}" of ${within(subject)}` : subject} ${complaint}`;
}

/** Each default is filled once. Its size counts the values that it stands for. */
const filledDefaults = new WeakMap<Definition, { value: Value; size: number }>();

function fillDefault(definition: Definition, isCall: Scope["isCall"], depth: number): { value: Value; size: number } {
  let filled = filledDefaults.get(definition);
  if (!filled) {
    const walk = new Walk({ isCall, describe: () => "", suggest: () => "", report: () => undefined }, depth);
    filled = { value: walk.conform(definition.default?.value ?? null, definition, []), size: walk.size };
    filledDefaults.set(definition, filled);
  }
  return filled;
}

class Walk {
  size = 0;

  constructor(
    private readonly manner: Manner,
    private readonly depth = 0,
  ) {}

  conform(value: Value, schema: Schema, path: Path): Value {
    this.count(1, path);
    if (isUnknown(value) || this.manner.isCall(value)) return value;
    const { type } = schema;
    if (type && !(type.primitive ? type.primitive.accepts(value) : isMap(value))) {
      const expected = type.primitive?.expected ?? `a map with the fields of ${type.name}`;
      const actual = typeof value === "string" ? this.manner.describe(value) : kindOf(value);
      const advice = type.primitive?.name === "string" && typeof value !== "object" ? " Put it in quotes." : "";
      this.manner.report({ code: "WrongType", path, complaint: `must be ${expected}, but it is ${actual}.${advice}` });
      return value;
    }
    const content = type?.content();
    const filled =
      content && !type?.primitive && isMap(value)
        ? this.record(value, content.fields, path)
        : this.collection(value, schema.entries ?? content?.entries, schema.keys ?? content?.keys, path);
    for (const { demand, holds } of [...(content?.constraints ?? []), ...schema.constraints]) {
      if (holds(filled) || this.awaitsValues(filled)) continue;
      this.manner.report({ code: "ConstraintViolated", path, complaint: `must ${demand}.` });
    }
    return filled;
  }

  private awaitsValues(value: Value): boolean {
    if (isUnknown(value) || this.manner.isCall(value)) return true;
    return (isList(value) || isMap(value)) && [...value.values()].some((item) => this.awaitsValues(item));
  }

  private collection(value: Value, entries: Schema | undefined, keys: Schema | undefined, path: Path): Value {
    // Keys are held as text however they were written, so only a schema for text can judge them.
    if (isMap(value) && keys?.type?.primitive?.name === "string") {
      for (const key of value.keys()) this.conform(key, keys, [...path, key]);
    }
    if (!entries) return value;
    if (isList(value)) return value.map((item, index) => this.conform(item, entries, [...path, index]));
    if (!isMap(value)) return value;
    return new Map(Array.from(value, ([key, item]) => [key, this.conform(item, entries, [...path, key])]));
  }

  private record(value: ValueMap, fields: Definitions, path: Path): Value {
    const filled = new Map(value);
    for (const name of value.keys()) {
      if (fields.has(name)) continue;
      const complaint = `is not a field of its data type.${this.manner.suggest(name, fields.keys())}`;
      this.manner.report({ code: "UnknownField", path: [...path, name], complaint });
    }
    for (const [name, definition] of fields) {
      const given = value.get(name) ?? null;
      if (given !== null) filled.set(name, this.conform(given, definition, [...path, name]));
      else if (definition.default) {
        const fallback = fillDefault(definition, this.manner.isCall, this.depth + path.length + 1);
        this.count(fallback.size, path);
        filled.set(name, fallback.value);
      } else if (definition.required !== false) {
        this.manner.report({ code: "MissingField", path, complaint: `needs the field "${name}".` });
      }
    }
    return filled;
  }

  private count(values: number, path: Path): void {
    this.size += values;
    if (this.size <= LIMITS.typedValues && this.depth + path.length <= LIMITS.documentDepth) return;
    const limits = `the limit of ${LIMITS.typedValues} entries or ${LIMITS.documentDepth} levels`;
    throw new TemplateError("LimitExceeded", `With the defaults of its data type, a value is past ${limits}.`);
  }
}
