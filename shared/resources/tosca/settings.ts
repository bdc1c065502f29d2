import { magnitude, UNITS } from "../../dialects/tosca/scalar-units.ts";
import { isUnknown, type Unknown } from "../../template/unknown.ts";
import { EMPTY_MAP, isMap, kindOf, type Value, type ValueMap } from "../../template/value.ts";
import type { Context, PropertyPath } from "../context.ts";
import type { NodeProperties } from "./node-schema.ts";

/** The properties of a node, a capability or a relationship, of which EC2 carries out some. */
export class Settings<Name extends string> {
  private readonly values: ValueMap;

  /** Warns of each that is set and is not among `carriedOut`. */
  constructor(
    private readonly context: Context,
    values: Value | undefined,
    private readonly path: PropertyPath,
    carriedOut: readonly Name[],
  ) {
    this.values = isMap(values) ? values : EMPTY_MAP;
    const known = new Set<string>(carriedOut);
    for (const name of this.values.keys())
      if (!known.has(name)) this.ignore(name as Name, "Only functions and scripts can make use of it.");
  }

  at(name: Name): PropertyPath {
    return [...this.path, name];
  }

  /** Warns that it has no effect, if it is set. */
  ignore(name: Name, why: string): void {
    if ((this.values.get(name) ?? "") === "") return;
    this.context.warn("PropertyIgnored", `${name} has no effect on EC2. ${why}`, this.at(name));
  }

  text(name: Name): string | undefined {
    const value = this.values.get(name) ?? "";
    if (typeof value !== "object") return String(value) || undefined;
    throw this.context.invalid("InvalidProperty", `${name} cannot be ${kindOf(value)}.`, this.at(name));
  }

  number(name: Name): number | Unknown | undefined {
    return this.parsed(name, "a number", Number);
  }

  /** A size, rounded up to whole MiB. */
  mebibytes(name: Name): number | Unknown | undefined {
    return this.parsed(name, 'a size such as "4 GB"', (text) =>
      Math.ceil((magnitude("size", text) ?? Number.NaN) / UNITS.size.MiB),
    );
  }

  /** A size, rounded up to whole GiB. */
  gibibytes(name: Name): number | Unknown | undefined {
    const mib = this.mebibytes(name);
    return typeof mib === "number" ? Math.ceil(mib / 1024) : mib;
  }

  private parsed(name: Name, what: string, parse: (text: string) => number): number | Unknown | undefined {
    const text = this.text(name);
    if (text === undefined || isUnknown(text)) return text;
    const number = parse(text);
    if (Number.isFinite(number)) return number;
    throw this.context.invalid("InvalidProperty", `${name} must be ${what}.`, this.at(name));
  }
}

export function propertiesOf<const Name extends string>(
  context: Context,
  node: NodeProperties,
  names: readonly Name[],
): Settings<Name> {
  return new Settings(context, node.properties, ["properties"], names);
}

export function capabilityOf<const Name extends string>(
  context: Context,
  node: NodeProperties,
  capability: string,
  names: readonly Name[],
): Settings<Name> {
  return new Settings(context, node.capabilities.get(capability), ["capabilities", capability], names);
}
