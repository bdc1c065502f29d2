// Deploys other people's templates on the strict sandbox. HEARTH_TEST_CORPUS names their index: a JSON line for each,
// with its path, environment and parameters, and the names that it expects to find in the cloud.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { packFromDisk } from "../../cli/packer.ts";
import { referencedFiles } from "../../shared/dialects/references.ts";
import { mutations } from "../support/history.ts";
import { startWorld, type World } from "../support/world.ts";
import { playGuests } from "./guests.ts";

interface Entry {
  path: string;
  environment: string | null;
  parameters: object;
  expects: Record<
    "images" | "flavors" | "keypairs" | "networks" | "external_networks" | "subnets" | "security_groups",
    string[]
  >;
  existing_cidrs?: Record<string, string>;
}

const index = process.env.HEARTH_TEST_CORPUS;
const entries: Entry[] = (index ? readFileSync(index, "utf8").trim().split("\n") : []).map((line) => JSON.parse(line));

async function publicSubnet(world: World, CidrBlock: string, homeVpc: string | undefined) {
  const VpcId = homeVpc ?? (await world.ec2("CreateVpc", { CidrBlock })).Vpc?.VpcId;
  if (!homeVpc) {
    const GatewayId = (await world.ec2("CreateInternetGateway", {})).InternetGateway?.InternetGatewayId;
    await world.ec2("AttachInternetGateway", { VpcId, InternetGatewayId: GatewayId });
    const { RouteTables } = await world.ec2("DescribeRouteTables", {
      Filters: [{ Name: "vpc-id", Values: [String(VpcId)] }],
    });
    await world.ec2("CreateRoute", {
      RouteTableId: RouteTables?.[0]?.RouteTableId,
      GatewayId,
      DestinationCidrBlock: "0.0.0.0/0",
    });
  }
  return String(
    (await world.ec2("CreateSubnet", { VpcId, CidrBlock, AvailabilityZone: "us-east-1a" })).Subnet?.SubnetId,
  );
}

/** Makes what the template expects to exist, and tells the profile of it. */
async function furnish(world: World, { expects, existing_cidrs = {} }: Entry) {
  const VpcId = (await world.ec2("DescribeVpcs", {})).Vpcs?.[0]?.VpcId;
  const image = await world.imageId();
  const networks: Record<string, string> = {};
  for (const [i, name] of (expects.networks.length > 0 ? expects.networks : expects.subnets).entries()) {
    const cidr = existing_cidrs[name];
    networks[name] = await publicSubnet(world, cidr ?? `172.31.${100 + i}.0/24`, cidr ? undefined : VpcId);
  }
  const groups: Record<string, string> = {};
  for (const name of expects.security_groups.filter((one) => one !== "default")) {
    groups[name] = String(
      (await world.ec2("CreateSecurityGroup", { GroupName: name, Description: name, VpcId })).GroupId,
    );
  }
  for (const KeyName of expects.keypairs) await world.ec2("CreateKeyPair", { KeyName });
  const likeness = (a: string, b: string) => [...`${a}\0`].findIndex((letter, i) => letter !== b[i]);
  const nearestNetwork = (subnet: string) =>
    Object.entries(networks).sort(([a], [b]) => likeness(b, subnet) - likeness(a, subnet))[0]?.[1];
  const reply = await world.call("PUT", "/profile", {
    networks,
    subnets: Object.fromEntries(expects.subnets.map((name) => [name, nearestNetwork(name)])),
    security_groups: groups,
    images: Object.fromEntries(expects.images.map((name) => [name, image])),
    flavors: Object.fromEntries(expects.flavors.map((name) => [name, "m5.4xlarge"])),
    external_networks: expects.external_networks,
  });
  expect(reply.status, reply.text).toBe(200);
}

async function requestFor({ path, environment, parameters }: Entry) {
  const folder = dirname(index ?? "");
  const { bundle } = await packFromDisk(join(folder, path), {
    environment: environment ? [join(folder, environment)] : [],
  });
  const files = Object.fromEntries(bundle.files);
  // The index leaves out some of the scripts that templates name.
  for (const [key, text] of [[bundle.templateName, bundle.template], ...bundle.files]) {
    for (const wanted of referencedFiles(String(text), String(key), "template"))
      if (wanted.role === "data") files[wanted.key] ??= "#!/bin/sh\n";
  }
  const environment_files = [...bundle.environmentFiles, "overrides"];
  files.overrides = JSON.stringify({ parameters });
  return { template: bundle.template, template_name: bundle.templateName, files, environment_files };
}

describe.skipIf(!index)("the corpus", () => {
  const deployed: string[] = [];

  test.for(entries.map((entry) => [entry.path, entry] as const))(
    "%s is refused up front, or deploys, updates without a change and deletes",
    async ([, entry], { skip }) => {
      const world = await startWorld();
      await furnish(world, entry);
      world.clock.holdLongWaits();
      const before = await world.leftovers();
      const request = await requestFor(entry);
      const reply = await world.call("POST", "/stacks", { stack_name: "corpus", ...request });
      if (reply.status === 400) {
        expect(mutations(world)).toEqual([]);
        skip(reply.json.error.message);
      }
      const path = `/stacks/corpus/${reply.json.stack.id}`;
      const created = await playGuests(world, path);
      expect(created.stack_status_reason).toBe("Stack CREATE completed successfully");
      expect(created.outputs.filter((output) => output.output_error)).toEqual([]);
      const calls = mutations(world).length;
      expect((await world.update("corpus", request.template, request)).stack_status_reason).toMatch(/successfully/);
      expect(mutations(world).slice(calls)).toEqual([]);
      expect((await world.remove("corpus")).stack_status_reason).toMatch(/successfully/);
      if (!/deletion_?policy/i.test(String(request.template))) expect(await world.leftovers()).toEqual(before);
      deployed.push(entry.path);
    },
  );

  test("enough of it deploys", () => {
    console.log(`${deployed.length} of ${entries.length} deployed on the sandbox`);
    expect(deployed.length).toBeGreaterThanOrEqual(Number(process.env.HEARTH_TEST_CORPUS_AT_LEAST ?? 1));
  });
});
