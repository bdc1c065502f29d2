import { expect, test } from "vitest";
import { adjustedSize } from "../../shared/resources/scaling/capacity.ts";
import { spareCount } from "../../shared/resources/scaling/rolling.ts";
import { FLAVOR, IMAGE, onMoto, startWorld, type World } from "../support/world.ts";

const hot = (resources, outputs = {}) => ({
  heat_template_version: "2018-08-31",
  resources,
  outputs: Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, { value }])),
});
const worker = (properties = {}) => ({ type: "OS::Heat::TestResource", properties });
const group = (properties) => ({
  type: "OS::Heat::AutoScalingGroup",
  properties: { min_size: 1, max_size: 4, resource: worker(), ...properties },
});
const policy = (scaling_adjustment, properties = {}) => ({
  type: "OS::Heat::ScalingPolicy",
  properties: {
    auto_scaling_group_id: { get_resource: "group" },
    adjustment_type: "change_in_capacity",
    scaling_adjustment,
    ...properties,
  },
});
const of = (...path) => ({ get_attr: ["group", ...path] });

const post = (world: World, name: string, body?: unknown) =>
  world.call("POST", `${world.path("s")}/resources/${name}/signal`, body);

async function signal(world: World, name: string) {
  expect(await post(world, name)).toMatchObject({ status: 200 });
  return world.settle("s");
}

async function events(world: World) {
  return (await world.call("GET", `${world.path("s")}/events?nested_depth=3&sort_dir=asc`)).json.events;
}

async function lastReason(world: World, name: string) {
  return (await events(world)).findLast((event) => event.resource_name === name).resource_status_reason;
}

test.each([
  [3, "change", 2, 0, 5],
  [3, "change", 99, 0, 20],
  [3, "change", -3, 0, 1],
  [3, "exact", 7, 0, 7],
  [3, "percent", 10, 0, 4],
  [3, "percent", -10, 0, 2],
  [10, "percent", 29, 0, 12],
  [10, "percent", -29, 0, 8],
  [10, "percent", -10, 3, 7],
] as const)("a group of %i, by %s %i with a least step of %i, becomes %i", (size, type, amount, leastStep, after) => {
  expect(adjustedSize(size, { type, amount, leastStep }, { min: 1, max: 20 })).toBe(after);
});

test.each([
  [0, 1, 3, 3, 0],
  [2, 1, 3, 3, 0],
  [3, 2, 3, 3, 2],
  [9, 9, 2, 2, 2],
  [3, 1, 3, 5, 0],
])("%i in service, in batches of %i, from %i to %i needs %i spares", (min_in_service, size, before, after, spares) => {
  expect(spareCount({ min_in_service, max_batch_size: size, pause_time: 0 }, before, after)).toBe(spares);
});

test("signals scale a group within its bounds and cooldown, and an update keeps its size", async () => {
  const world = await startWorld();
  const template = (sizes = {}) =>
    hot(
      {
        group: group({ min_size: 2, ...sizes }),
        up: policy(1),
        burst: policy(9, { adjustment_type: "exact_capacity", cooldown: 600 }),
        down: policy(-1),
        reader: { type: "OS::Heat::Value", properties: { value: of("current_size") } },
        other: worker(),
      },
      {
        size: { get_attr: ["reader", "value"] },
        refs: of("refs"),
        byName: of("refs_map"),
        values: of("outputs_list", "output"),
        first: of("resource.0"),
        other: { get_resource: "other" },
        url: { get_attr: ["up", "alarm_url"] },
      },
    );
  const created = (await world.create("s", template())).outputs;
  expect(created).toMatchObject({ size: 2, values: ["test_string", "test_string"], first: created.refs[0] });
  await signal(world, "down");
  expect(await lastReason(world, "down")).toContain("leaves its size at 2");
  expect((await post(world, "up", [1])).status).toBe(400);

  await world.call("PATCH", `${world.path("s")}/resources/other`, { mark_unhealthy: true });
  expect((await fetch(created.url, { method: "POST", body: '{"current": "ALARM"}' })).status).toBe(200);
  expect(await world.settle("s")).toMatchObject({
    stack_status: "UPDATE_COMPLETE",
    outputs: { size: 3, url: created.url, other: created.other },
  });
  expect(await lastReason(world, "up")).toBe('Signalled with the state alarm. Scaling the group "group" from 2 to 3.');

  const full = (await signal(world, "burst")).outputs;
  expect(full.size).toBe(4);
  expect((await signal(world, "down")).outputs.size).toBe(4);
  expect(await lastReason(world, "down")).toContain("cooling down until");
  world.clock.advance(601_000);
  const three = (await signal(world, "down")).outputs;
  expect(three.refs).toEqual(full.refs.slice(1));

  const { resource } = (await world.call("GET", `${world.path("s")}/resources/group`)).json;
  const nested = new URL(resource.links.find(({ rel }) => rel === "nested").href).pathname.replace("/v1/admin", "");
  await world.call("PATCH", `${nested}/resources/${Object.keys(three.byName)[2]}`, { mark_unhealthy: true });
  expect((await signal(world, "down")).outputs.refs).toEqual(three.refs.slice(0, 2));

  await signal(world, "up");
  expect((await world.update("s", template())).outputs.size).toBe(3);
  expect((await world.update("s", template({ desired_capacity: 4 }))).outputs.size).toBe(4);
  expect((await world.update("s", template({ max_size: 2 }))).outputs.size).toBe(2);
  await expect(world.update("s", template({ desired_capacity: 5 }))).rejects.toThrow("from 2 to 4");
});

test("a signal is carried out whole or refused with a reason", async () => {
  const world = await startWorld();
  const template = (extra = {}, sizes = {}) =>
    hot({ group: group(sizes), up: policy(1), ...extra }, { refs: of("refs") });
  await world.create("s", template({}, { resource: worker({ wait_secs: 30 }) }));
  const statuses = (await Promise.all([post(world, "up"), post(world, "up")])).map(({ status }) => status);
  expect([
    [200, 200],
    [200, 409],
  ]).toContainEqual(statuses.sort());
  const { refs } = (await world.settle("s")).outputs;
  expect(refs).toHaveLength(1 + statuses.filter((status) => status === 200).length);

  await world.act("s", "suspend");
  expect((await post(world, "up")).text).toContain("is suspended");
  await world.act("s", "resume");

  const doomed = { doomed: { ...worker({ fail: true }), depends_on: "group" } };
  expect(await world.update("s", template(doomed, { desired_capacity: 1 }), { disable_rollback: false })).toMatchObject(
    {
      stack_status: "ROLLBACK_COMPLETE",
      outputs: { refs },
    },
  );
  await world.update("s", template(doomed), { disable_rollback: true });
  expect((await post(world, "up")).text).toContain("did not complete");
  expect(await lastReason(world, "up")).toContain("did not complete");

  const environment = { resource_registry: { resources: { group: { hooks: "pre-update" } } } };
  await world.call("PUT", world.path("s"), { template: template(), environment });
  expect(await post(world, "up")).toMatchObject({ status: 409 });
});

/** The members that were in progress together since an event, and the seconds between one batch and the next. */
async function batchesSince(world: World, since: number) {
  const batches: { names: string[]; gap: number }[] = [];
  let [busy, lastEnd] = [0, Number.NaN];
  for (const { resource_name, resource_status, event_time } of (await events(world)).slice(since)) {
    if (!/^[0-9a-f]+$/.test(resource_name) || resource_status.startsWith("DELETE")) continue;
    const time = Date.parse(event_time) / 1000;
    if (!resource_status.endsWith("IN_PROGRESS")) [busy, lastEnd] = [busy - 1, time];
    else if (busy++ === 0) batches.push({ names: [resource_name], gap: time - lastEnd });
    else batches.at(-1)?.names.push(resource_name);
  }
  return batches;
}

test("a ResourceGroup is created and updated in batches, with spares and pauses", async () => {
  const world = await startWorld();
  const template = (properties, pause_time = 100) =>
    hot(
      {
        group: {
          type: "OS::Heat::ResourceGroup",
          properties: { count: 3, resource_def: worker({ wait_secs: 2, ...properties }) },
          update_policy: {
            batch_create: { max_batch_size: 2 },
            rolling_update: { max_batch_size: 2, min_in_service: 2, pause_time },
          },
        },
      },
      { values: of("output") },
    );
  await world.create("s", template({ value: "a" }));
  expect(await batchesSince(world, 0)).toMatchObject([{ names: ["0", "1"] }, { names: ["2"] }]);

  let since = (await events(world)).length;
  expect((await world.update("s", template({ value: "b" }))).outputs.values).toEqual(["b", "b", "b"]);
  const batches = await batchesSince(world, since);
  expect(batches).toMatchObject([{ names: ["3"] }, { names: ["2", "1"] }, { names: ["0"] }]);
  expect(batches[2]?.gap).toBeGreaterThanOrEqual(100);
  expect(await events(world)).toContainEqual(
    expect.objectContaining({ resource_name: "3", resource_status: "DELETE_COMPLETE" }),
  );

  since = (await events(world)).length;
  await world.update("s", template({ value: "b" }));
  expect(await batchesSince(world, since)).toEqual([]);
  await expect(world.update("s", template({ value: "c" }, 1e6))).rejects.toThrow("outlast the stack's timeout");
});

test("an AutoScalingGroup rolls one member at a time, and stops at one that fails", async () => {
  const world = await startWorld();
  const template = (properties) =>
    hot({ group: group({ min_size: 2, resource: worker({ wait_secs: 1, ...properties }) }) }, { map: of("refs_map") });
  const [oldest, newest] = Object.keys((await world.create("s", template({}))).outputs.map);
  let since = (await events(world)).length;
  expect(await world.update("s", template({ value: "b", fail: true }))).toMatchObject({
    stack_status: "UPDATE_FAILED",
  });
  expect(await batchesSince(world, since)).toMatchObject([{ names: [oldest] }]);
  since = (await events(world)).length;
  await world.update("s", template({ value: "b" }));
  expect(await batchesSince(world, since)).toMatchObject([{ names: [oldest] }, { names: [newest] }]);
});

test.skipIf(onMoto)("groups launch instances from a configuration, and replace no server that reads them", async () => {
  const world = await startWorld();
  const template = hot(
    {
      config: { type: "AWS::AutoScaling::LaunchConfiguration", properties: { ImageId: IMAGE, InstanceType: FLAVOR } },
      group: {
        type: "AWS::AutoScaling::AutoScalingGroup",
        properties: {
          AvailabilityZones: ["nova"],
          LaunchConfigurationName: { get_resource: "config" },
          MinSize: 1,
          MaxSize: 2,
        },
      },
      up: {
        type: "AWS::AutoScaling::ScalingPolicy",
        properties: {
          AutoScalingGroupName: { get_resource: "group" },
          AdjustmentType: "PercentChangeInCapacity",
          ScalingAdjustment: 10,
        },
      },
      master: {
        type: "OS::Nova::Server",
        properties: { image: IMAGE, flavor: FLAVOR, user_data_format: "RAW", user_data: of("InstanceList") },
      },
      ibmConfig: { type: "IBM::EC2::LaunchConfiguration", properties: { image_id: IMAGE, instance_type: FLAVOR } },
      ibm: {
        type: "IBM::EC2::AutoScalingGroup",
        properties: { launch_config: { get_resource: "ibmConfig" }, min_size: 0, max_size: 2, desired_capacity: 0 },
      },
      ibmUp: {
        ...policy(1, { adjustment_type: "ExactCapacity", auto_scaling_group_id: { get_resource: "ibm" } }),
        type: "IBM::EC2::AutoScalingPolicy",
      },
    },
    { list: of("InstanceList"), master: { get_resource: "master" }, ibm: { get_attr: ["ibm", "refs"] } },
  );
  const { master } = (await world.create("s", template)).outputs;
  await signal(world, "ibmUp");
  const { stack_status, outputs } = await signal(world, "up");
  expect(stack_status).toBe("UPDATE_COMPLETE");
  expect(outputs).toEqual({
    master,
    ibm: [expect.stringMatching(/^i-/)],
    list: expect.stringMatching(/^[\d.]+,[\d.]+$/),
  });
  expect(await lastReason(world, "master")).toContain("Left as it is");
  await world.remove("s");
  expect(await world.leftovers()).toEqual([]);
});

test.skipIf(onMoto)("servers join and leave a pool as their group scales, also after a launch fails", async () => {
  const world = await startWorld();
  const ref = (name) => ({ get_resource: name });
  const member = {
    ...hot({
      server: {
        type: "OS::Nova::Server",
        properties: { image: IMAGE, flavor: FLAVOR, networks: [{ subnet: { get_param: "subnet" } }] },
      },
      member: {
        type: "OS::Octavia::PoolMember",
        properties: {
          pool: { get_param: "pool" },
          address: { get_attr: ["server", "first_address"] },
          protocol_port: 80,
        },
      },
    }),
    parameters: { pool: { type: "string" }, subnet: { type: "string" } },
  };
  const template = hot({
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
    group: group({ resource: { type: "member.yaml", properties: { pool: ref("pool"), subnet: ref("subnet") } } }),
    up: policy(1),
    down: policy(-1),
  });
  const targets = async () => {
    const { elb } = world.host.ports.cloud;
    const { TargetGroups = [] } = await elb("DescribeTargetGroups", {});
    const health = await elb("DescribeTargetHealth", { TargetGroupArn: TargetGroups[0]?.TargetGroupArn });
    return health.TargetHealthDescriptions?.map(({ Target }) => Target?.Id);
  };
  await world.create("s", template, { files: { "member.yaml": JSON.stringify(member) } });
  const first = await targets();
  expect(first).toHaveLength(1);

  const withdraw = world.sandbox.inject({
    action: "RunInstances",
    fault: { code: "InstanceLimitExceeded" },
    times: 99,
  });
  expect((await signal(world, "up")).stack_status).toBe("UPDATE_FAILED");
  withdraw();
  world.sandbox.inject({ action: "RunInstances", fault: "lost-reply", times: 1 });
  expect((await signal(world, "up")).stack_status).toBe("UPDATE_COMPLETE");
  const both = await targets();
  expect(both).toHaveLength(2);

  await signal(world, "down");
  expect(await targets()).toEqual(both?.filter((id) => id !== first?.[0]));
  await world.remove("s");
  expect(await world.leftovers()).toEqual([]);
});
