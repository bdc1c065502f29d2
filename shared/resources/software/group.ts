import { selectPath } from "../../template/path.ts";
import { toValueMap } from "../../template/value.ts";
import { readUpdatePolicy } from "../heat/members.ts";
import { defineResource, type ResourceType } from "../resource-type.ts";
import { BATCH_FIELDS } from "../scaling/rolling.ts";
import { type Fields, map, record } from "../schema.ts";
import { DEPLOYMENT_TYPES } from "./job.ts";
import { COMMON, SUBSTITUTION } from "./schema.ts";

const PLURALS = new Map([
  ["deploy_stdouts", "deploy_stdout"],
  ["deploy_stderrs", "deploy_stderr"],
  ["deploy_status_codes", "deploy_status_code"],
]);

const UPDATE_POLICY = {
  rolling_update: record("Updates the members in batches.", BATCH_FIELDS),
  batch_create: record("Creates the members in batches.", BATCH_FIELDS),
};

function groupOf(name: string, type: string, extra: Fields): ResourceType {
  return defineResource({
    name,
    description: `An ${type} for each of several servers. Any attribute of theirs gives a map by name.`,
    properties: {
      servers: map("The servers' ids, by the name that each one's deployment is to have.", {
        required: true,
        onChange: "update",
      }),
      ...COMMON,
      ...extra,
    },
    attributes: Object.fromEntries([...PLURALS].map(([plural, one]) => [plural, `Each member's ${one}, by name.`])),
    updatePolicy: UPDATE_POLICY,
    hasDynamicAttribute: () => true,

    async deploy(context, { servers, ...shared }) {
      const { rolling_update, batch_create } = readUpdatePolicy(context, UPDATE_POLICY);
      const policy = context.purpose === "create" ? batch_create : rolling_update;
      const { id } = await context.nest({
        pace: policy && {
          order: [...servers.keys()],
          batchSize: policy.max_batch_size,
          pauseSeconds: policy.pause_time,
          spares: [],
        },
        members: () =>
          [...servers].map(([member, server]) => ({
            name: member,
            type,
            properties: toValueMap({ ...shared, server }),
            typeFrom: [],
            propertiesFrom: [],
          })),
      });
      return { id };
    },

    nestedAttribute(stack, attribute, path) {
      const asked = PLURALS.get(attribute) ?? attribute;
      return selectPath(new Map(stack.members.map((one) => [one, stack.attribute(one, asked, [])])), path) ?? null;
    },
  });
}

/** Each has an older name, which is the plural. */
export const DEPLOYMENT_GROUPS: readonly ResourceType[] = ["Group", "s"].flatMap((ending) => [
  groupOf(DEPLOYMENT_TYPES.plain + ending, DEPLOYMENT_TYPES.plain, {}),
  groupOf(DEPLOYMENT_TYPES.structured + ending, DEPLOYMENT_TYPES.structured, SUBSTITUTION),
]);
