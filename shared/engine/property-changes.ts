import { isDeepStrictEqual } from "node:util";
import { readProperties, readProperty } from "../resources/parse-properties.ts";
import type { ResourceType } from "../resources/resource-type.ts";
import { holdsUnknown, NotYetKnown } from "../template/unknown.ts";
import { identical, type ValueMap } from "../template/value.ts";

/** The properties that differ. Leaving one out and giving its default are the same. */
export function changedProperties(type: ResourceType, before: ValueMap, after: ValueMap): string[] {
  return [...new Set([...after.keys(), ...before.keys()])].filter((name) => {
    const [old, now] = [before.get(name), after.get(name)];
    if (now !== undefined && holdsUnknown(now)) return true;
    if (old !== undefined && now !== undefined && identical(old, now)) return false;
    const property = Object.hasOwn(type.properties, name) ? type.properties[name] : undefined;
    return !property || !isDeepStrictEqual(readProperty(property, old), readProperty(property, now));
  });
}

/** Of the properties that differ, those that cannot change in place. */
export function replacingProperties(type: ResourceType, before: ValueMap, after: ValueMap): string[] {
  const changed = changedProperties(type, before, after);
  if (changed.length === 0 || type.acceptsAnything) return [];
  const fixed = changed.filter((name) => type.properties[name] && type.properties[name].onChange !== "update");
  try {
    const read = (values: ValueMap): Record<string, unknown> => readProperties(type.properties, values);
    return [...new Set([...fixed, ...(type.replacedBy?.(read(before), read(after)) ?? [])])];
  } catch (error) {
    if (error instanceof NotYetKnown) return fixed;
    throw error;
  }
}
