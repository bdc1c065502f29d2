import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Host, startHost } from "../../local/host.ts";
import { folderWith, hearthHere, hot } from "./support.ts";

const TOKEN = "cli-test-token-0123456789";
const FILES = {
  "app.yaml": hot(`
parameters: {later: {type: string}}
resources:
  own: {type: OS::Neutron::SecurityGroup, properties: {name: own}}
  ip: {type: OS::Neutron::FloatingIP, properties: {floating_network: "no"}}
  disk: {type: OS::Cinder::Volume, properties: {size: 1, volume_type: fast}}
  port: {type: OS::Neutron::Port, properties: {network: office, fixed_ips: [{subnet: desks}]}}
  server:
    type: OS::Nova::Server
    properties:
      image: "gold: #1\\n\\u2028é"
      flavor: huge
      key_name: "ops\\nvpc: x"
      availability_zone: nova
      security_groups: [own, web]
      networks: [{network: private}, {network: "no"}]
  unsure: {type: OS::Nova::Server, properties: {image: {get_param: later}, flavor: c5.large}}
  child: {type: child.yaml}`),
  "child.yaml": hot("resources:\n  s: {type: OS::Nova::Server, properties: {image: ubuntu-22.04, flavor: m1.small}}"),
  "cfn.json": JSON.stringify({
    AWSTemplateFormatVersion: "2010-09-09",
    Resources: { S: { Type: "AWS::EC2::Instance", Properties: { ImageId: "F17", InstanceType: "m1.small" } } },
  }),
  "inner.yaml": hot("resources:\n  a: {type: OS::Heat::None}\n  b: {type: OS::Heat::None, depends_on: a}"),
  "outer.yaml": hot("resources:\n  a: {type: inner.yaml}\n  b: {type: inner.yaml, depends_on: a}"),
};

let host: Host;
beforeAll(async () => {
  host = await startHost({ port: 0, sandbox: true, token: TOKEN });
});
afterAll(() => host.close());

const run = (line: string, cwd: string) =>
  hearthHere(line.split(" "), { cwd, env: { HEARTH_ENDPOINT: `${host.url}/v1/p`, HEARTH_TOKEN: TOKEN } });

test("profile init drafts what templates need, and profile set takes it once it is filled in", async () => {
  const cwd = folderWith(FILES);
  const drafted = JSON.parse((await run("profile init app.yaml cfn.json --json", cwd)).stdout);
  expect(drafted).toEqual({
    profile: {
      images: { F17: null, "gold: #1\n\u2028é": null },
      flavors: { "c5.large": "c5.large", huge: null, "m1.small": "t3.small" },
      networks: { private: null },
      subnets: { desks: null },
      security_groups: { web: null },
      zones: {},
      volume_types: { fast: "gp3" },
      external_networks: ["no"],
    },
    invalid_templates: [],
    key_pairs: ["ops\nvpc: x"],
    parameters_without_values: ["later"],
  });

  const { stdout: draft } = await run("profile init app.yaml cfn.json", cwd);
  expect(draft).toContain("# ubuntu-22.04:  # Hearth finds");
  expect(draft).toContain("# nova:");
  writeFileSync(`${cwd}/profile.yaml`, draft);
  expect(await run("profile set profile.yaml", cwd)).toMatchObject({ code: 1, stderr: expect.stringContaining("F17") });

  const values = ["ami-1", "ami-2", "m5.large", "subnet-1", "subnet-2", "sg-1"];
  writeFileSync(
    `${cwd}/profile.yaml`,
    draft.replaceAll("# FILL IN", () => values.shift()),
  );
  expect(JSON.parse((await run("profile set profile.yaml --json", cwd)).stdout)).toMatchObject({
    images: { F17: "ami-1", "gold: #1\n\u2028é": "ami-2" },
    security_groups: { web: "sg-1" },
    external_networks: ["no"],
  });
});

test("a deployed stack has its template's graph, with statuses", async () => {
  const cwd = folderWith(FILES);
  expect((await run("deploy outer outer.yaml --yes", cwd)).code).toBe(0);
  const { stdout } = await run("graph outer --json", cwd);
  expect(stdout.match(/CREATE_COMPLETE/g)).toHaveLength(6);
  expect(stdout.replace(/ *"status".*\n/g, "")).toBe((await run("graph outer.yaml --json", cwd)).stdout);
});
