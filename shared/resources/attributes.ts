import { isUnknown, UNKNOWN } from "../template/unknown.ts";
import { isList, isMap, type Value, type ValueList } from "../template/value.ts";
import type { AttributeSchema, ResourceType } from "./resource-type.ts";

export function attributeSchema(type: ResourceType, name: string): AttributeSchema | undefined {
  const declared = Object.hasOwn(type.attributes, name) ? type.attributes[name] : undefined;
  return typeof declared === "string" ? { description: declared } : declared;
}

export function hasAttribute(type: ResourceType, name: string): boolean {
  const isOpen = type.acceptsAnything || type.hasDynamicAttribute?.(name);
  return name === "show" || Object.hasOwn(type.attributes, name) || isOpen === true;
}

export function secretAttributes(type: ResourceType, secretProperties: readonly string[]): string[] {
  const secret = Object.keys(type.attributes).filter((name) => {
    const schema = attributeSchema(type, name);
    return schema?.secret || (schema?.from ?? [name]).some((property) => secretProperties.includes(property));
  });
  return secret.length > 0 || secretProperties.length > 0 ? [...new Set([...secret, "show"])] : [];
}

/** Follows a path into an attribute. One that leads nowhere gives null. */
export function select(value: Value, path: ValueList): Value {
  return path.reduce<Value>((from, step) => {
    if (isUnknown(from)) return UNKNOWN;
    if (isMap(from)) return typeof step === "string" ? (from.get(step) ?? null) : null;
    if (typeof step !== "bigint" && typeof step !== "boolean") return null;
    return (isList(from) ? from : typeof from === "string" ? Array.from(from) : []).at(Number(step)) ?? null;
  }, value);
}
