import { LIMITS } from "../../limits.ts";
import { toJsonText, toText } from "../../template/text.ts";
import { isUnknown, known } from "../../template/unknown.ts";
import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { defineResource } from "../resource-type.ts";
import { anything, integer, list, map, record, string } from "../schema.ts";
import { collectiveAttribute } from "./members.ts";

const REMOVED = "removed_rsrc_list";

export const resourceGroup = defineResource({
  name: "OS::Heat::ResourceGroup",
  description: 'A number of like resources, named "0", "1" and so on, in a nested stack.',
  properties: {
    count: integer("How many members there are.", { default: 1, min: 0, onChange: "update" }),
    index_var: string("The text in a member's properties that stands for its name.", { default: "%index%", min: 3 }),
    resource_def: record(
      "What each member is.",
      {
        type: string("Its type.", { required: true }),
        properties: map("Its properties."),
        metadata: map("Its metadata."),
      },
      { required: true, onChange: "update" },
    ),
    removal_policies: list(
      "Members to remove. Their names are skipped from then on.",
      record("A policy.", { resource_list: list("Names or ids of members.", anything("A name or id.")) }),
      { onChange: "update" },
    ),
    removal_policies_mode: string("Whether removal_policies adds to the names that are skipped, or replaces them.", {
      default: "append",
      allowed: ["append", "update"],
      onChange: "update",
    }),
  },
  attributes: {
    refs: "The members' ids, in order.",
    refs_map: "The members' ids, by name.",
    attributes: "One attribute of every member, by name.",
    [REMOVED]: "The names that are skipped.",
  },
  updatePolicy: {
    rolling_update: map("Updates the members in batches.", { approximated: "All members are updated at once." }),
    batch_create: map("Creates the members in batches.", { approximated: "All members are created at once." }),
  },
  hasDynamicAttribute: () => true,

  async deploy(context, { count, index_var, resource_def, removal_policies, removal_policies_mode }) {
    const wanted = removal_policies.flatMap((policy) => policy.resource_list);
    const removed = removedNames(context, wanted, removal_policies_mode === "append");
    const [type, placeholder] = [known(resource_def.type), known(index_var)];
    const { id } = await context.nest({
      members: () => {
        requireAffordable(context, count, resource_def.properties);
        // As in Heat, a null here leaves the member's default in force.
        const given = [...resource_def.properties].filter(([, value]) => value !== null);
        return memberNames(count, removed).map((name) => ({
          name,
          type,
          properties: new Map(given.map(([key, value]) => [key, withIndex(value, placeholder, name)])),
          metadata: resource_def.metadata,
          typeFrom: ["resource_def", "type"],
          propertiesFrom: ["resource_def", "properties"],
        }));
      },
    });
    return { id, attributes: new Map([[REMOVED, [...removed].sort()]]) };
  },

  nestedAttribute(stack, name, path) {
    if (name === REMOVED) return undefined;
    if (name === "refs_map") return new Map(stack.members.map((member) => [member, stack.reference(member)]));
    return collectiveAttribute(stack, name, path);
  },
});

/** On an update, only a name that is or was a member's counts, so that a stale entry cannot block a later member. */
function removedNames(context: Context, wanted: readonly Value[], keepsEarlier: boolean): ReadonlySet<string> {
  const stored = context.storedAttributes.get(REMOVED);
  const earlier = new Set(isList(stored) ? stored.map(toText) : []);
  if (wanted.length === 0) return keepsEarlier ? earlier : new Set();
  const members = context.earlierMembers();
  const byNameOrId = new Map(
    members.flatMap(({ name, reference }) => [[toText(reference), name] as const, [name, name] as const]),
  );
  const named = wanted
    .map((entry) => known(toText(entry)))
    .flatMap((entry) => (context.purpose === "create" || earlier.has(entry) ? entry : (byNameOrId.get(entry) ?? [])));
  return new Set([...(keepsEarlier ? earlier : []), ...named]);
}

function memberNames(count: number, removed: ReadonlySet<string>): string[] {
  const names: string[] = [];
  for (let index = 0; names.length < count; index++) if (!removed.has(String(index))) names.push(String(index));
  return names;
}

function withIndex(value: Value, placeholder: string, name: string): Value {
  if (isList(value)) return value.map((item) => withIndex(item, placeholder, name));
  if (isMap(value)) return new Map([...value].map(([key, item]) => [key, withIndex(item, placeholder, name)]));
  return typeof value === "string" && !isUnknown(value) ? value.replaceAll(placeholder, name) : value;
}

function requireAffordable(context: Context, count: number, properties: ValueMap): void {
  const { resourcesPerRootStack, groupCharacters } = LIMITS;
  if (count > resourcesPerRootStack) {
    throw context.invalid(
      "LimitExceeded",
      `Its count is over the limit of ${resourcesPerRootStack} resources in a stack.`,
      ["count"],
    );
  }
  if (count * toJsonText(properties).length > groupCharacters) {
    const message = `Its members' properties come to more than the limit of ${groupCharacters} characters.`;
    throw context.invalid("LimitExceeded", message, ["resource_def"]);
  }
}
