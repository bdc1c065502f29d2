import { holdsUnknown } from "../../template/unknown.ts";
import { checkProperties, type Finding } from "../parse-properties.ts";
import { defineResource } from "../resource-type.ts";
import { anything, type PropertyKind, string } from "../schema.ts";

const KINDS = {
  string: "string",
  number: "number",
  comma_delimited_list: "list",
  json: "map",
  boolean: "boolean",
} as const satisfies Record<string, PropertyKind>;

export const value = defineResource({
  name: "OS::Heat::Value",
  description: "Gives a name to a value, so that it is worked out once and used in many places.",
  properties: {
    value: anything("The value.", { required: true, onChange: "update" }),
    type: string("The type that the value must fit. It is checked, not converted.", {
      allowed: ["string", "number", "comma_delimited_list", "json", "boolean"],
      onChange: "update",
    }),
  },
  attributes: { value: "The value." },
  cloudFree: true,
  describeExternal: (_context, _id, properties) => new Map([["value", properties.get("value") ?? null]]),

  deploy(context, { value, type }) {
    const attributes = new Map([["value", value]]);
    if (type && !holdsUnknown(value)) {
      const findings: Finding[] = [];
      checkProperties({ value: { kind: KINDS[type], description: "" } }, attributes, findings);
      if (findings[0]) throw context.invalid("WrongType", `The value ${findings[0].predicate}`, ["value"]);
    }
    return { id: context.physicalName, attributes };
  },
});
