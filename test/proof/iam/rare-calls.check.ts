// Makes the calls that the other judged tests do not.
import { randomBytes } from "node:crypto";
import { expect, test, vi } from "vitest";
import { folderWith } from "../../cli/support.ts";
import { expectCleanDelete, succeeds } from "../../support/cloud.ts";
import { shellAgent } from "../../support/shell-agent.ts";
import { hot, ref, value } from "../../support/templates.ts";
import { IMAGE, startWorld } from "../../support/world.ts";
import { asLambda } from "./judge.ts";

test("a template too large for an item is stored, read by new processes, and expires", async () => {
  const world = await startWorld({ onDisk: true });
  await world.restart();
  await succeeds(world.create("s", hot({ big: value(randomBytes(250_000).toString("base64")) })));
  await world.restart();
  expect((await world.call("GET", `${world.path("s")}/template`)).status).toBe(200);
  await expectCleanDelete(world, "s");
  // The stack is marked for expiry only after its status has changed.
  await vi.waitFor(async () => {
    world.clock.advance(400 * 24 * 3_600_000);
    await asLambda("Resume", world.host.ports, world.host.expire)();
    expect((await world.call("GET", world.path("s"))).status).toBe(404);
  }, 20_000);
});

test("a listener and a balancer's groups are repaired, and a container is closed", async () => {
  const world = await startWorld();
  const template = (settings: object) =>
    hot({
      net: { type: "OS::Neutron::Net" },
      subnet: { type: "OS::Neutron::Subnet", properties: { network: ref("net"), cidr: "10.0.0.0/24" } },
      lb: { type: "OS::Octavia::LoadBalancer", properties: { vip_subnet: ref("subnet") } },
      listener: {
        type: "OS::Octavia::Listener",
        properties: { loadbalancer: ref("lb"), protocol: "TCP", protocol_port: 80 },
      },
      pool: {
        type: "OS::Octavia::Pool",
        properties: { listener: ref("listener"), protocol: "TCP", lb_algorithm: "ROUND_ROBIN" },
      },
      store: { type: "OS::Swift::Container", properties: settings },
    });
  await succeeds(world.create("s", template({ "X-Container-Read": ".r:*" })));
  const { sandbox } = world;
  const [{ LoadBalancerArn, VpcId }] = sandbox.call("DescribeLoadBalancers").LoadBalancers;
  const [{ ListenerArn, Protocol, DefaultActions }] = sandbox.call("DescribeListeners", { LoadBalancerArn }).Listeners;
  const { GroupId } = sandbox.call("CreateSecurityGroup", { VpcId, GroupName: "theirs", Description: "theirs" });
  sandbox.call("ModifyListener", { ListenerArn, Protocol, DefaultActions, Port: 81 });
  sandbox.call("SetSecurityGroups", { LoadBalancerArn, SecurityGroups: [GroupId] });
  await world.act("s", "check");
  await succeeds(world.update("s", template({})));
  expect(sandbox.calls.map(({ action }) => action)).toEqual(
    expect.arrayContaining(["ModifyListener", "SetSecurityGroups", "DeleteBucketPolicy"]),
  );
});

test("a script runs over Run Command", async () => {
  const world = await startWorld({ agent: shellAgent(folderWith()) });
  const blueprint = {
    tosca_definitions_version: "cloudify_dsl_1_3",
    imports: ["cloudify/types/types.yaml", "plugin:cloudify-aws-plugin"],
    node_templates: {
      vm: {
        type: "cloudify.nodes.aws.ec2.Instances",
        properties: { resource_config: { ImageId: IMAGE, InstanceType: "t3.small" } },
      },
      app: {
        type: "cloudify.nodes.Root",
        relationships: [{ type: "cloudify.relationships.contained_in", target: "vm" }],
        interfaces: { "cloudify.interfaces.lifecycle": { create: "create.sh" } },
      },
    },
  };
  await succeeds(world.create("s", blueprint, { files: { "create.sh": "#!/bin/sh\n" }, timeout_mins: 10_000 }));
  await expectCleanDelete(world, "s");
});
