import { TemplateError } from "../../../template/diagnostics.ts";
import type { Lookup } from "../../lookup.ts";

export interface PlacementGroup {
  readonly name: string;
  readonly strategy: string | undefined;
}

export const placementGroupLookup: Lookup<PlacementGroup> = {
  name: "placement group",
  async ask(name, { cloud }) {
    const group = await cloud.describe("placementGroup", name);
    if (group?.State === "available") return { name, strategy: group.Strategy };
    throw new TemplateError(
      "UnknownServerGroup",
      `There is no server group "${name}" in ${cloud.region}. Give the id of an OS::Nova::ServerGroup, or the name of a placement group.`,
    );
  },
  assume: (name) => ({ name, strategy: undefined }),
};

const MOST_IN_REGION = 500;

/** EC2's limit cannot be raised, so it is better met before anything is created. */
export const roomForPlacementGroup: Lookup<true> = {
  name: "room for a placement group",
  async ask(_argument, { cloud }) {
    const groups = await cloud.list("placementGroup", {});
    if (groups.filter((one) => one.State !== "deleted").length < MOST_IN_REGION) return true;
    const message = `${cloud.region} has all the ${MOST_IN_REGION} placement groups that EC2 allows. Delete one that is not in use.`;
    throw new TemplateError("TooManyServerGroups", message);
  },
  assume: () => true,
};
