// Deploys other people's AWS blueprints, on moto or the sandbox. HEARTH_TEST_CLOUDIFY_CORPUS names their folder, whose
// index.jsonl has a JSON line for each, with its path and whether Cloudify's own parser takes it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packFromDisk } from "../../cli/packer.ts";
import { succeeds } from "../support/cloud.ts";
import { IMAGE, PROFILE, startWorld, type World } from "../support/world.ts";

const SUPPORTED =
  /^cloudify\.nodes\.aws\.ec2\.(Vpc|Subnet|SecurityGroup(Rule(In|E)gress)?|Image|InternetGateway|RouteTable|ElasticIP|Route|Instances|Interface|Keypair|NATGateway|EBSVolume|EBSAttachment)$/;
const SECRETS = { aws_region_name: "us-east-1", aws_availability_zone: "us-east-1a" };

const folder = process.env.HEARTH_TEST_CLOUDIFY_CORPUS ?? "";
const entries = (folder ? readFileSync(join(folder, "index.jsonl"), "utf8").trim().split("\n") : [])
  .map((line) => JSON.parse(line))
  .filter(({ valid }) => valid)
  .map(({ path }) => {
    const document = parse(readFileSync(join(folder, path), "utf8"), { merge: true, uniqueKeys: false });
    const nodes = Object.values<{ type: string }>(document.node_templates ?? {});
    const types = nodes.map(({ type }) => type).filter((type) => type.startsWith("cloudify.nodes.aws."));
    return { path, document, types, others: types.filter((type) => !SUPPORTED.test(type)) };
  })
  .filter(({ types }) => types.length > 0);

/** Makes what a blueprint expects to exist, and gives a value for each input that needs one. */
async function furnish(world: World, { inputs = {}, node_templates }) {
  for (const [name, value] of Object.entries(SECRETS))
    await world.host.ports.secrets.put("admin", { name, value, updatedAt: 0 });
  // Its publisher's image is in neither cloud, so the profile gives each name that a filter asks for.
  const names = Object.values<ReturnType<typeof parse>>(node_templates)
    .flatMap(({ properties }) => properties?.resource_config?.kwargs?.Filters ?? [])
    .flatMap(({ Name, Values }) => (Name === "name" ? Values : []))
    .map((name) => inputs[name.get_input]?.default ?? name);
  const images = Object.fromEntries(names.map((name) => [name, PROFILE.images[IMAGE]]));
  await world.host.ports.profiles.put("admin", { images });
  const parameters = {};
  for (const name of Object.keys(inputs).filter((one) => inputs[one]?.default === undefined)) {
    if (name === "vpc") parameters[name] = (await world.ec2("CreateVpc", { CidrBlock: "10.9.0.0/16" })).Vpc?.VpcId;
    else if (name.endsWith("_ip")) parameters[name] = (await world.ec2("AllocateAddress", { Domain: "vpc" })).PublicIp;
    else parameters[name] = name.includes("region") ? "us-east-1" : "unused-value";
  }
  return parameters;
}

async function requestFor(world: World, { path, document }) {
  const { bundle } = await packFromDisk(join(folder, path), {});
  const parameters = await furnish(world, document);
  return {
    template: bundle.template,
    template_name: bundle.templateName,
    files: Object.fromEntries(bundle.files),
    parameters,
  };
}

describe.skipIf(!folder)("the AWS blueprints of the corpus", () => {
  const [deployable, others] = [true, false].map((wanted) => entries.filter((one) => !one.others.length === wanted));

  test.for(deployable)("$path deploys, updates without a change, shows no drift and deletes", async (entry) => {
    const world = await startWorld();
    const request = await requestFor(world, entry);
    const before = await world.leftovers();
    await succeeds(world.create("corpus", request.template, request));
    const made = await world.leftovers();
    await succeeds(world.update("corpus", request.template, request));
    expect(await world.leftovers()).toEqual(made);
    await succeeds(world.act("corpus", "check"));
    await succeeds(world.remove("corpus"));
    expect(await world.leftovers()).toEqual(before);
  });

  test.for(others)("$path is refused up front, with each type that Hearth lacks named", async (entry) => {
    const world = await startWorld();
    const request = await requestFor(world, entry);
    const before = await world.leftovers();
    const reply = await world.call("POST", "/stacks", { stack_name: "corpus", ...request });
    expect(reply.status).toBe(400);
    for (const type of entry.others) expect(reply.json.error.message).toContain(type);
    expect(await world.leftovers()).toEqual(before);
  });

  test("has some of each kind", () => {
    console.log(`${deployable.length} use only supported types, and ${others.length} use others`);
    expect(Math.min(deployable.length, others.length)).toBeGreaterThan(0);
  });
});
