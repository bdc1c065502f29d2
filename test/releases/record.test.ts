import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { attr, hot, outputs, ref, server, value, web, webResources } from "../support/templates.ts";
import { startWorld } from "../support/world.ts";
import { packFolder } from "./recording.ts";

const name = process.env.HEARTH_TEST_RECORD;

const everything = hot(
  {
    ...webResources(),
    key: { type: "OS::Nova::KeyPair", properties: { name: "deploy", save_private_key: true } },
    volume: { type: "OS::Cinder::Volume", properties: { size: 1 } },
    attachment: {
      type: "OS::Cinder::VolumeAttachment",
      properties: { volume_id: ref("volume"), instance_uuid: ref("server") },
    },
    config: { type: "OS::Heat::SoftwareConfig", properties: { config: "#!/bin/sh\ntrue" } },
    booted: server({ key_name: ref("key"), user_data: ref("config"), user_data_format: "SOFTWARE_CONFIG" }),
    random: { type: "OS::Heat::RandomString" },
    secret: value({ get_param: "password" }),
    workers: { type: "OS::Heat::ResourceGroup", properties: { count: 2, resource_def: { type: "worker.yaml" } } },
  },
  {
    parameters: { password: { type: "string", hidden: true } },
    ...outputs({ random: attr("random", "value"), workers: attr("workers", "id"), key: attr("key", "public_key") }),
  },
);

const topology = {
  tosca_definitions_version: "tosca_simple_yaml_1_3",
  topology_template: {
    node_templates: { machine: { type: "tosca.nodes.Compute" } },
    outputs: { address: { value: { get_attribute: ["machine", "private_address"] } } },
  },
};

const cfn = {
  AWSTemplateFormatVersion: "2010-09-09",
  Resources: { Address: { Type: "AWS::EC2::EIP" } },
  Outputs: { Address: { Value: { Ref: "Address" } } },
};

test.runIf(name)("records what this release stores", async () => {
  const world = await startWorld({ onDisk: true });
  const files = {
    "worker.yaml": JSON.stringify(hot({ server: server() }, outputs({ id: ref("server") }))),
    // Too large for an item.
    "large.txt": randomBytes(185_000).toString("base64"),
  };
  await world.create("everything", everything, { files, parameters: { password: "recorded-password" }, tags: "a,b" });
  await world.call("POST", `${world.path("everything")}/snapshots`, { name: "first" });
  await world.settle("everything");
  await world.create("topology", topology);
  await world.create("cfn", cfn);
  await world.create("failed", hot({ bad: { type: "OS::Heat::TestResource", properties: { fail: true } } }));
  await world.create("deleted", hot({ one: value(1) }));
  await world.remove("deleted");

  const settled = ["everything", "topology", "cfn", "failed"];
  const parts = ["", "/events?nested_depth=3", "/resources?nested_depth=3", "/template", "/environment", "/snapshots"];
  const paths = [...settled.flatMap((one) => parts.map((part) => world.path(one) + part)), world.path("deleted")];
  const answers = {};
  for (const path of [...paths, "/profile"])
    answers[path] = (await world.call("GET", path)).text.replaceAll(world.host.url, "");

  world.clock.hold();
  await world.begin("unfinished", web());
  await expect.poll(() => world.clock.sleeping, { timeout: 20_000 }).toBe(1);
  await world.host.close();
  const zip = await packFolder(world.stateDir, { settled, answers, now: world.clock.now() });
  await writeFile(new URL(`${name}.zip`, import.meta.url), zip);
});
