import type { Subnet as Ec2Subnet } from "@aws-sdk/client-ec2";
import type { Cloud } from "../../../cloud/cloud.ts";
import { mapped } from "../../../profile.ts";
import { TemplateError } from "../../../template/diagnostics.ts";
import { UNKNOWN, unknown } from "../../../template/unknown.ts";
import type { Lookup, LookupContext } from "../../lookup.ts";
import { TAGS } from "../../part.ts";
import { LABELS } from "../labels.ts";
import { present } from "../parts/steps.ts";
import { tagValue } from "../parts/tags.ts";
import type { Subnet } from "../topics.ts";
import { findHomeVpc } from "./home-vpc.ts";
import { profileLine, staleMapping, unmapped } from "./not-found.ts";
import { existingVpc } from "./vpc.ts";

/** A network that is not the stack's own, as the subnets that it stands for. */
export const networkLookup: Lookup<readonly Subnet[]> = {
  name: "network",
  async ask(name, context) {
    const subnets = await findSubnets("networks", name, [LABELS.network, LABELS.networkName], context);
    return Promise.all(subnets.map((subnet) => toSubnet(context.cloud, subnet, name)));
  },
  assume: (name) => [assumedSubnet(name)],
};

export const subnetLookup: Lookup<Subnet> = {
  name: "subnet",
  async ask(name, context) {
    const [subnet] = await findSubnets("subnets", name, ["Name"], context);
    const [networkName = name] =
      Object.entries(context.profile.networks ?? {}).find(([, id]) => id === subnet.SubnetId) ?? [];
    return toSubnet(context.cloud, subnet, networkName);
  },
  assume: assumedSubnet,
};

/** Where a server with no network of its own can go, best first. It takes no argument. */
export const homeSubnetsLookup: Lookup<readonly Subnet[]> = {
  name: "home subnets",
  async ask(_nothing, context) {
    const vpcId = await findHomeVpc(context);
    const subnets = vpcId ? await context.cloud.list("subnet", { "vpc-id": vpcId }) : [];
    if (subnets.length === 0) {
      throw new TemplateError(
        "NoHomeSubnet",
        `This needs a subnet of the home VPC, and ${vpcId ? `${vpcId} has none` : `${context.cloud.region} has no default VPC`}. ` +
          "Name a VPC that has one by adding this to the profile: vpc: vpc-...",
      );
    }
    const defaults = subnets.filter((subnet) => subnet.DefaultForAz);
    const candidates = (defaults.length > 0 ? defaults : subnets).sort(byId);
    return Promise.all(candidates.map((subnet) => toSubnet(context.cloud, subnet, "default")));
  },
  assume: () => [assumedSubnet("default")],
};

/** By the profile, by id, by the given tags of the project's other stacks, and last by Name tag in the home VPC. */
async function findSubnets(
  section: "networks" | "subnets",
  name: string,
  stackTags: readonly string[],
  context: LookupContext,
): Promise<[Ec2Subnet, ...Ec2Subnet[]]> {
  const { cloud, profile } = context;
  const [noun, code] = section === "networks" ? ["network", "UnknownNetwork"] : ["subnet", "UnknownSubnet"];
  const target = mapped(profile[section], name);
  const id = target ?? (/^subnet-[0-9a-f]{8,}$/.test(name) ? name : undefined);
  const found = id ? await cloud.list("subnet", { "subnet-id": id }) : await search(name, stackTags, context);
  const [first, ...others] = found.sort(byId);
  if (!first && target) throw staleMapping(code, name, target, cloud.region);
  const line = profileLine(section, name, "subnet-...");
  if (!first) throw unmapped(code, `There is no ${noun} "${name}" in this stack or in ${cloud.region}.`, line);
  const network = tagValue(first.Tags, LABELS.network);
  const isOneNetwork =
    section === "networks" && network && others.every((one) => tagValue(one.Tags, LABELS.network) === network);
  if (others.length === 0 || isOneNetwork) return [first, ...others];
  throw unmapped(code, `"${name}" could be any of ${found.map((one) => one.SubnetId).join(", ")}.`, line);
}

async function search(name: string, stackTags: readonly string[], context: LookupContext): Promise<Ec2Subnet[]> {
  // Filters take wildcards, so the tag is compared again.
  const tagged = async (key: string, scope: Record<string, string>): Promise<Ec2Subnet[]> =>
    (await context.cloud.list("subnet", { ...scope, [`tag:${key}`]: name })).filter(
      (one) => tagValue(one.Tags, key) === name,
    );
  for (const key of stackTags) {
    const found = await tagged(key, {
      [`tag:${TAGS.install}`]: context.install,
      [`tag:${LABELS.project}`]: context.project,
    });
    if (found.length > 0) return found;
  }
  const vpcId = await findHomeVpc(context);
  return vpcId ? tagged("Name", { "vpc-id": vpcId }) : [];
}

function byId(a: Ec2Subnet, b: Ec2Subnet): number {
  return (a.SubnetId ?? "").localeCompare(b.SubnetId ?? "");
}

async function toSubnet(cloud: Cloud, subnet: Ec2Subnet, networkName: string): Promise<Subnet> {
  const id = present(subnet.SubnetId, "the subnet's id");
  const vpcId = present(subnet.VpcId, "the subnet's VPC");
  const [vpc, isPublic] = await Promise.all([cloud.describe("vpc", vpcId), routesToInternet(cloud, vpcId, id)]);
  return {
    id,
    name: tagValue(subnet.Tags, "Name") ?? "",
    cidr: present(subnet.CidrBlock, "the subnet's block"),
    zone: present(subnet.AvailabilityZone, "the subnet's zone"),
    pools: [],
    vpc: existingVpc(vpcId, vpc),
    network: {
      id: tagValue(subnet.Tags, LABELS.network) ?? id,
      name: tagValue(subnet.Tags, LABELS.networkName) ?? networkName,
      portSecurity: true,
    },
    existing: { isPublic },
  };
}

async function routesToInternet(cloud: Cloud, vpcId: string, subnetId: string): Promise<boolean> {
  const tables = await cloud.list("routeTable", { "vpc-id": vpcId });
  const table =
    tables.find((one) => one.Associations?.some((association) => association.SubnetId === subnetId)) ??
    tables.find((one) => one.Associations?.some((association) => association.Main));
  return table?.Routes?.some((route) => route.GatewayId?.startsWith("igw-")) ?? false;
}

export function assumedSubnet(name: string): Subnet {
  const id = unknown(`subnet ${name}`);
  return {
    id,
    name,
    cidr: UNKNOWN,
    zone: UNKNOWN,
    pools: [],
    vpc: { key: UNKNOWN, id: UNKNOWN, ranges: [], defaultGroupId: undefined },
    network: { id, name, portSecurity: true },
    existing: { isPublic: true },
  };
}
