import { type Plain, toValueMap } from "../template/value.ts";
import type { Context, PropertyPath } from "./context.ts";
import { nameAndTags } from "./ec2/labels.ts";
import type { Tagged } from "./ec2/parts/tags.ts";
import { readProperties } from "./parse-properties.ts";
import type { Fields, PropertiesOf } from "./schema.ts";

/** How a type differs from the one whose code it runs. */
export interface Adaptation {
  /** What this type calls each of the other's properties. Faults are reported there. */
  readonly names?: Readonly<Record<string, string | PropertyPath>>;
  /** Added to the names of its own parts and choices, so that one resource can run the code several times. */
  readonly suffix?: string;
  /** By error code, messages to give in place of those that speak of the other's vocabulary. */
  readonly messages?: Readonly<Record<string, string>>;
  /** Keys and values for each of the resource's own parts that takes tags, and where they were written. */
  readonly tags?: { readonly entries: readonly (readonly [string, string])[]; readonly path: PropertyPath };
}

/** The context in which to run another type's code. */
export function adapt(context: Context, { names = {}, suffix = "", messages = {}, tags }: Adaptation): Context {
  const at = (path?: PropertyPath): PropertyPath | undefined => {
    const name = names[path?.[0] ?? ""];
    return name ? [name].flat() : path;
  };
  const overrides: Partial<Context> = {
    lookup: (lookup, argument, path) => context.lookup(lookup, argument, at(path)),
    warn: (code, message, path) => context.warn(code, messages[code] ?? message, at(path)),
    invalid: (code, message, path) => context.invalid(code, messages[code] ?? message, at(path)),
    unsupported: (message, path) => context.unsupported(message, at(path)),
    choose: (name, pick, options) => context.choose(options?.shared ? name : name + suffix, pick, options),
    ensure(kind, given, spec, options) {
      const name = options?.shared ? given : given + suffix;
      if (!tags || options?.shared || !isTagged(spec)) return context.ensure(kind, name, spec, options);
      const label = spec.tags.find(({ Key }) => Key === "Name");
      const others = spec.tags.filter((tag) => tag !== label);
      const tagged = { ...spec, tags: nameAndTags(context, label?.Value ?? "", tags.entries, tags.path, others) };
      return context.ensure(kind, name, tagged, options);
    },
  };
  return new Proxy(context, {
    get(target, key: keyof Context) {
      const member = overrides[key] ?? target[key];
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

/** Another type's properties, with its defaults for those that are left out. */
export function propertiesFor<Schema extends Fields>(
  { properties }: { readonly properties: Schema },
  given: { readonly [Name in keyof Schema]?: Plain },
): PropertiesOf<Schema> {
  return readProperties(properties, toValueMap(withoutGaps(given) as Record<string, Plain>));
}

function withoutGaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutGaps);
  if (typeof value !== "object" || value === null || value instanceof Map) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, withoutGaps(item)]])),
  );
}

function isTagged(spec: unknown): spec is Tagged {
  return typeof spec === "object" && spec !== null && "tags" in spec;
}
