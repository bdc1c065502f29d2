import type { Topic } from "../context.ts";
import { labels } from "../ec2/labels.ts";
import { type PlacementGroup, roomForPlacementGroup } from "../ec2/lookups/placement-group.ts";
import { placementGroupPart } from "../ec2/parts/placement-group.ts";
import { defineResource } from "../resource-type.ts";
import { list, number, record, string } from "../schema.ts";

/** By the id of a server group, the placement group behind it if there is one. */
export const SERVER_GROUPS: Topic<{ readonly placement: PlacementGroup | undefined }> = { name: "server group" };

export const serverGroup = defineResource({
  name: "OS::Nova::ServerGroup",
  description: "A placement group that keeps servers apart. They join it through scheduler_hints.",
  properties: {
    name: string("A name for it, which becomes its Name tag."),
    policies: list(
      "One policy. anti-affinity is a spread group, of up to 7 servers in a zone. soft-anti-affinity is a partition group.",
      string("A policy."),
      { default: ["anti-affinity"], allowed: ["anti-affinity", "affinity", "soft-anti-affinity", "soft-affinity"] },
    ),
    rules: record("Limits on the policy.", {
      max_server_per_host: number("How many of its servers may share a host.", {
        default: 1,
        approximated: "A spread group puts each server on a rack of its own. For more than 7, use soft-anti-affinity.",
      }),
    }),
  },
  attributes: {},

  async deploy(context, { name, policies }) {
    const [policy, ...others] = new Set(policies);
    if (!policy || others.length > 0) {
      throw context.invalid("InvalidProperty", "A server group takes exactly one policy.", ["policies"]);
    }
    if (!policy.endsWith("anti-affinity")) {
      const message = `EC2 cannot be asked to put servers on one host, so the policy ${policy} has no effect.`;
      context.warn("Approximated", message, ["policies"]);
      context.publish(SERVER_GROUPS, context.ownId, { placement: undefined });
      return { id: context.ownId };
    }
    if (context.rehearsing && context.purpose === "create") await context.lookup(roomForPlacementGroup, "");
    const strategy = policy === "anti-affinity" ? "spread" : "partition";
    const tags = labels({ Name: name || context.physicalName });
    const { id } = context.ensure(placementGroupPart, "group", { strategy, tags });
    context.publish(SERVER_GROUPS, id, { placement: { name: id, strategy } });
    return { id };
  },
});
