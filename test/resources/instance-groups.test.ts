import { CloudWatch } from "@aws-sdk/client-cloudwatch";
import { expect, test } from "vitest";
import { expectCleanDelete, succeeds } from "../support/cloud.ts";
import { clientOf } from "../support/service-client.ts";
import { attr, hot, outputs, ref, server } from "../support/templates.ts";
import { FLAVOR, IMAGE, onMoto, startWorld } from "../support/world.ts";

async function running(world) {
  const { Reservations } = await world.ec2("DescribeInstances", {});
  return Reservations.flatMap(({ Instances }) => Instances).filter(({ State }) => State.Name === "running");
}

test.skipIf(onMoto)("an InstanceGroup grows, and rolls its members to a new launch configuration", async () => {
  const world = await startWorld();
  const template = (Size, InstanceType) =>
    hot(
      {
        launch: { type: "AWS::AutoScaling::LaunchConfiguration", properties: { ImageId: IMAGE, InstanceType } },
        group: {
          type: "OS::Heat::InstanceGroup",
          update_policy: { RollingUpdate: { MinInstancesInService: 1, PauseTime: "PT10M" } },
          properties: { Size, LaunchConfigurationName: ref("launch"), AvailabilityZones: ["nova"] },
        },
      },
      outputs({ addresses: attr("group", "InstanceList") }),
    );
  await succeeds(world.create("s", template(1, FLAVOR)));
  const { addresses } = (await succeeds(world.update("s", template(2, FLAVOR)))).outputs;
  expect(new Set(addresses.split(",")).size).toBe(2);
  const began = world.clock.now();
  await succeeds(world.update("s", template(2, "t3.large")));
  expect(world.clock.now() - began).toBeGreaterThan(600_000);
  expect((await running(world)).map(({ InstanceType }) => InstanceType)).toEqual(["t3.large", "t3.large"]);
  await expectCleanDelete(world, "s");
});

test.skipIf(onMoto)("a scaling that a restart cuts short is finished, and IBM's alarm follows it", async () => {
  const world = await startWorld({ onDisk: true });
  const resource = server({ metadata: { "metering.role": "web" } });
  const policy = { auto_scaling_group_id: ref("group"), adjustment_type: "change_in_capacity", scaling_adjustment: 2 };
  const alarm = {
    name: "busy",
    meter_name: "cpu_util",
    period: 300,
    threshold: 80,
    comparison_operator: "gt",
    matching_metadata: { "metadata.user_metadata.role": "web" },
    alarm_actions: [attr("up", "alarm_url")],
  };
  const template = hot({
    group: { type: "OS::Heat::AutoScalingGroup", properties: { min_size: 0, max_size: 4, resource } },
    up: { type: "OS::Heat::ScalingPolicy", properties: policy },
    alarm: { type: "IBM::EC2::Alarm", properties: alarm },
  });
  await succeeds(world.create("s", template));
  world.sandbox.configure({ bootMs: 30_000 });
  world.clock.hold();
  expect((await world.call("POST", `${world.path("s")}/resources/up/signal`)).status).toBe(200);
  await expect.poll(() => world.clock.sleeping, { timeout: 20_000 }).toBe(1);
  await world.restart();
  world.clock.release();
  expect((await world.settle("s")).stack_status).toBe("UPDATE_COMPLETE");

  const ids = (await running(world)).map(({ InstanceId }) => InstanceId).sort();
  expect(ids).toHaveLength(2);
  const [made] = (await clientOf(world, CloudWatch).describeAlarms({})).MetricAlarms;
  expect(made.AlarmDescription).toMatch(/^busy\n/);
  expect(made.Metrics.flatMap((one) => one.MetricStat?.Metric.Dimensions[0].Value ?? []).sort()).toEqual(ids);
  await expectCleanDelete(world, "s");
});

test.each([
  ["OS::Heat::ResourceGroup", { resource_def: { type: "OS::Heat::None" } }, true],
  ["OS::Heat::AutoScalingGroup", { resource: { type: "OS::Heat::None" }, min_size: 1, max_size: 2 }, false],
])("a policy on an %s is warned about only if that cannot be scaled", async (type, properties, isWarned) => {
  const world = await startWorld();
  const policy = { auto_scaling_group_id: ref("group"), adjustment_type: "exact_capacity", scaling_adjustment: 2 };
  const template = hot({ group: { type, properties }, up: { type: "OS::Heat::ScalingPolicy", properties: policy } });
  const { status, text } = await world.call("POST", "/stacks", { stack_name: "s", template });
  expect([status, text.includes("NoSuchGroup")]).toEqual([201, isWarned]);
});
