import type { Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isMap, type ValueMap } from "../../template/value.ts";
import { field, hint } from "../shape.ts";
import { conformGiven, conformWritten, defaultOf } from "../typed/conform.ts";
import { entriesOf, within } from "../typed/lists.ts";
import type { Definition, Definitions, Scope } from "../typed/model.ts";
import { isCall } from "./calls.ts";
import type { EntityType } from "./scope.ts";
import type { Entity, Slot } from "./topology.ts";

export function fillSlot(
  definition: Definition,
  assigned: Document | undefined,
  subject: string,
  at: Site,
  scope: Scope,
): Slot {
  scope.spend(1);
  const isSet = assigned !== undefined && assigned.value !== null;
  return {
    at: assigned?.at ?? at,
    ...(definition.description !== undefined && { description: definition.description }),
    value: isSet ? conformWritten(assigned, definition, subject, scope) : defaultOf(definition, scope),
    conform: (value) =>
      value === null && definition.required === false ? null : conformGiven(value, definition, subject, isCall),
  };
}

export interface Assignment {
  readonly name: string;
  readonly subject: string;
  /** The type's name as written. */
  readonly written: string;
  readonly type: EntityType;
  /** Each may have `properties` and `attributes`. Later ones win. */
  readonly bodies: readonly Document<ValueMap>[];
  readonly at: Site;
  /** How a required property with no value is reported. */
  readonly missing: "error" | "warning" | undefined;
}

export function readEntity(assignment: Assignment, scope: Scope): Entity {
  const { name, subject, written, type, at, missing } = assignment;
  scope.spend(1);
  const properties = assign(assignment, "properties", "property", type.properties, scope);
  for (const [property, { required }] of type.properties) {
    if (!missing || required === false || properties.get(property)?.value) continue;
    const message = `${subject} needs the property "${property}", which ${written} requires.`;
    scope.problems.add(missing, "MissingProperty", message, at);
  }
  const attributes = assign(assignment, "attributes", "attribute", type.attributes, scope);
  return { name, at, type: written, lineage: type.lineage, properties, attributes };
}

function assign(
  { subject, written, bodies, at }: Assignment,
  section: "properties" | "attributes",
  noun: string,
  definitions: Definitions,
  scope: Scope,
): Map<string, Slot> {
  const { problems } = scope;
  const values = new Map(
    bodies.flatMap((body) => entriesOf(field(body, section), `The ${section} of ${within(subject)}`, problems)),
  );
  for (const [name, value] of values) {
    if (definitions.has(name)) continue;
    const advice = hint(name, definitions.keys(), problems);
    const message = `${subject} sets the ${noun} "${name}", which ${written} does not declare.${advice}`;
    if (section === "properties") problems.error("UnknownProperty", message, value.at);
    else problems.warn("UnknownAttribute", message, value.at);
  }
  const slots = new Map<string, Slot>();
  for (const [name, definition] of definitions) {
    const value = values.get(name);
    const owner = `The ${noun} "${name}" of ${within(subject)}`;
    const slot =
      section === "properties"
        ? fillSlot(definition, value, owner, at, scope)
        : fillSlot({ ...definition, required: false }, value && attributeValue(value), owner, at, scope);
    slots.set(name, slot);
  }
  return slots;
}

/** An attribute's value may be wrapped, to give it a description. */
function attributeValue({ value, at }: Document): Document {
  const isWrapped = isMap(value) && value.size === 2 && value.has("value") && value.has("description");
  return isWrapped ? field({ value, at }, "value") : { value, at };
}
