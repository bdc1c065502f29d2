import { LIMITS } from "../../limits.ts";
import { toText } from "../../template/text.ts";
import { isUnknown, known } from "../../template/unknown.ts";
import { isList, isMap, type Value } from "../../template/value.ts";
import type { Context } from "../context.ts";
import type { Pace } from "../group.ts";
import { defineResource } from "../resource-type.ts";
import { BATCH_FIELDS, digestOf, ROLLING_FIELDS, spareCount } from "../scaling/rolling.ts";
import { anything, integer, list, map, record, string } from "../schema.ts";
import { collectiveAttribute, readUpdatePolicy, requireAffordable } from "./members.ts";

const REMOVED = "removed_rsrc_list";

const UPDATE_POLICY = {
  rolling_update: record("Updates the members in batches.", ROLLING_FIELDS),
  batch_create: record("Creates the members in batches.", BATCH_FIELDS),
};

/** As of the last time that it completed. */
interface Memory {
  readonly count: number;
  readonly definition: string;
}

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
  updatePolicy: UPDATE_POLICY,
  hasDynamicAttribute: () => true,

  async deploy(context, { count, index_var, resource_def, removal_policies, removal_policies_mode }) {
    const wanted = removal_policies.flatMap((policy) => policy.resource_list);
    const removed = removedNames(context, wanted, removal_policies_mode === "append");
    const [type, placeholder] = [known(resource_def.type), known(index_var)];
    if (count > LIMITS.resourcesPerRootStack) {
      const message = `Its count is over the limit of ${LIMITS.resourcesPerRootStack} resources in a stack.`;
      throw context.invalid("LimitExceeded", message, ["count"]);
    }
    const definition = digestOf([type, resource_def.properties, resource_def.metadata]);
    const pace = paceOf(context, count, removed, definition);
    const { id } = await context.nest({
      pace,
      members: () => {
        requireAffordable(context, count, resource_def.properties, ["resource_def"]);
        // As in Heat, a null here leaves the member's default in force.
        const given = [...resource_def.properties].filter(([, value]) => value !== null);
        return memberNames(count + (pace?.spares.length ?? 0), removed).map((name) => ({
          name,
          type,
          properties: new Map(given.map(([key, value]) => [key, withIndex(value, placeholder, name)])),
          metadata: resource_def.metadata,
          typeFrom: ["resource_def", "type"],
          propertiesFrom: ["resource_def", "properties"],
        }));
      },
    });
    context.remember({ count, definition } satisfies Memory);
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

/** New members come first and then, as in Heat, the highest names. */
function paceOf(context: Context, count: number, removed: ReadonlySet<string>, definition: string): Pace | undefined {
  const { rolling_update, batch_create } = readUpdatePolicy(context, UPDATE_POLICY);
  const policy = context.purpose === "create" ? batch_create : rolling_update;
  if (!policy) return undefined;
  const before = context.remembered as Memory | undefined;
  const isRedefined = before !== undefined && before.definition !== definition;
  const spares = rolling_update && isRedefined ? spareCount(rolling_update, before.count, count) : 0;
  const all = memberNames(count + spares, removed);
  const names = all.slice(0, count);
  const earlier = new Set(context.earlierMembers().map(({ name }) => name));
  return {
    order: [...names.filter((name) => !earlier.has(name)), ...names.filter((name) => earlier.has(name)).reverse()],
    batchSize: policy.max_batch_size,
    pauseSeconds: policy.pause_time,
    spares: all.slice(count),
  };
}
