import type { ResourceType } from "../../../shared/resources/resource-type.ts";
import type { Property, PropertyKind } from "../../../shared/resources/schema.ts";
import { type Plain, toValue } from "../../../shared/template/value.ts";
import type { View } from "./common.ts";
import { attributesOf, constraintsOf, defaultOf } from "./resource-type.ts";

/** The type of the parameter that carries each kind of property, in HOT and in CFN. */
const PARAMETER_TYPES: Readonly<Record<PropertyKind, readonly [hot: string, cfn: string]>> = {
  string: ["string", "String"],
  integer: ["number", "Number"],
  number: ["number", "Number"],
  boolean: ["boolean", "Boolean"],
  list: ["comma_delimited_list", "CommaDelimitedList"],
  map: ["json", "Json"],
  any: ["json", "Json"],
};

interface Wrapping {
  readonly type: string;
  readonly resource: string;
  readonly description: string;
  readonly properties: readonly [string, Property][];
  readonly attributes: readonly [string, string][];
}

/** A template to start from: one resource, with a parameter for each property and an output for each attribute. */
export function wrappingTemplate(type: ResourceType, dialect: "hot" | "cfn"): View {
  const resource = type.name.replace(/.*::/, "");
  const wrapping = {
    type: type.name,
    resource,
    description: `Initial template of ${resource}`,
    properties: Object.entries(type.properties).filter(([, { unsupported }]) => !unsupported),
    attributes: attributesOf(type),
  };
  return dialect === "hot" ? inHot(wrapping) : inCfn(wrapping);
}

function inHot({ type, resource, description, properties, attributes }: Wrapping): View {
  return {
    heat_template_version: "2016-10-14",
    description,
    parameters: byName(properties, (_, property) => hotParameter(property)),
    resources: { [resource]: { type, properties: byName(properties, (name) => ({ get_param: name })) } },
    outputs: byName(attributes, (name, description) => ({ description, value: { get_attr: [resource, name] } })),
  };
}

function inCfn({ type, resource, description, properties, attributes }: Wrapping): View {
  return {
    HeatTemplateFormatVersion: "2012-12-12",
    Description: description,
    Parameters: byName(properties, (_, property) => cfnParameter(property)),
    Resources: { [resource]: { Type: type, Properties: byName(properties, (name) => ({ Ref: name })) } },
    Outputs: byName(attributes, (name, Description) => ({ Description, Value: { "Fn::GetAtt": [resource, name] } })),
  };
}

function hotParameter(property: Property): View {
  const constraints = constraintsOf(property);
  return {
    type: parameterTypes(property)[0],
    description: property.description,
    default: defaultOf(property),
    hidden: property.secret,
    constraints: constraints.length > 0 ? constraints : undefined,
  };
}

function cfnParameter(property: Property): View {
  const { description, secret, allowed, min, max } = property;
  const type = parameterTypes(property)[1];
  return {
    Type: type,
    Description: description,
    Default: defaultOf(property),
    NoEcho: secret,
    AllowedValues: allowed && toValue(allowed),
    ...(type === "Number" ? { MinValue: min, MaxValue: max } : { MinLength: min, MaxLength: max }),
  };
}

/** A comma-delimited list holds only strings. */
function parameterTypes({ kind, items }: Property): readonly [string, string] {
  return PARAMETER_TYPES[items && items.kind !== "string" ? "any" : kind];
}

function byName<Item>(entries: readonly [string, Item][], view: (name: string, item: Item) => Plain): View {
  return Object.fromEntries(entries.map(([name, item]) => [name, view(name, item)]));
}
