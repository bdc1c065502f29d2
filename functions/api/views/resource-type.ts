import type { ResourceType } from "../../../shared/resources/resource-type.ts";
import type { Fields, Property } from "../../../shared/resources/schema.ts";
import { type Plain, toValue } from "../../../shared/template/value.ts";
import type { View } from "./common.ts";

export function typeDetail(type: ResourceType): View {
  const attributes = attributesOf(type).map(([name, description]) => [name, { description }]);
  return {
    resource_type: type.name,
    description: type.description,
    properties: fieldsView(type.properties, true),
    attributes: Object.fromEntries(attributes),
    support_status: { status: "SUPPORTED", message: null, version: null, previous_status: null },
  };
}

/** Each name, with its description. */
export function attributesOf({ attributes, cloudFree }: ResourceType): [string, string][] {
  const described = cloudFree ? attributes : { show: "The other attributes, as one map.", ...attributes };
  return Object.entries(described).map(([name, one]) => [name, typeof one === "string" ? one : one.description]);
}

/** As a HOT parameter writes them. */
export function constraintsOf({ kind, allowed, min, max, format }: Property): View[] {
  const measure = kind === "integer" || kind === "number" ? "range" : "length";
  return [
    ...(allowed ? [{ allowed_values: toValue(allowed) }] : []),
    ...(min !== undefined || max !== undefined ? [{ [measure]: { min, max } }] : []),
    ...(format ? [{ custom_constraint: format }] : []),
  ];
}

export function defaultOf(property: Property): Plain {
  return property.default === undefined ? undefined : toValue(property.default as Plain);
}

function fieldsView(fields: Fields, isTopLevel: boolean): View {
  return Object.fromEntries(Object.entries(fields).map(([name, one]) => [name, propertyView(one, isTopLevel)]));
}

function propertyView(property: Property, isTopLevel: boolean): View {
  const { kind, description, required = false, onChange, items, fields, alias, approximated, unsupported } = property;
  const constraints = constraintsOf(property);
  const inner = items ? { "*": items } : fields;
  return {
    type: kind,
    description,
    required,
    default: defaultOf(property),
    ...(isTopLevel && { update_allowed: onChange === "update", immutable: onChange === "refuse" }),
    constraints: constraints.length > 0 ? constraints : undefined,
    schema: inner && fieldsView(inner, false),
    alias,
    approximated,
    unsupported,
  };
}
