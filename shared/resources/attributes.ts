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
