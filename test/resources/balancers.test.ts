import { expect, test } from "vitest";
import { EXTERNAL_NETWORK, FLAVOR, IMAGE, onMoto, startWorld } from "../support/world.ts";

const ref = (name) => ({ get_resource: name });
const attr = (...path) => ({ get_attr: path });
const octavia = (type, properties) => ({ type: `OS::Octavia::${type}`, properties });
const neutron = (type, properties = {}) => ({ type: `OS::Neutron::${type}`, properties });

const MEMBER = JSON.stringify({
  heat_template_version: "2018-08-31",
  parameters: { pool: { type: "string" }, net: { type: "string" }, group: { type: "string" } },
  resources: {
    server: {
      type: "OS::Nova::Server",
      properties: {
        image: IMAGE,
        flavor: FLAVOR,
        networks: [{ network: { get_param: "net" } }],
        security_groups: [{ get_param: "group" }],
      },
    },
    member: neutron("LBaaS::PoolMember", {
      pool: { get_param: "pool" },
      address: attr("server", "first_address"),
      protocol_port: 8080,
    }),
  },
});
const files = { files: { "member.yaml": MEMBER } };

const members = (count) => ({
  type: "OS::Heat::ResourceGroup",
  properties: {
    count,
    resource_def: { type: "member.yaml", properties: { pool: ref("pool"), net: ref("net"), group: ref("group") } },
  },
});
const floating = neutron("FloatingIP", { floating_network: EXTERNAL_NETWORK, port_id: attr("lb", "vip_port_id") });

/** `changes` are laid over the properties of the resources that they name. */
function template(more = {}, changes = {}) {
  const resources = {
    net: neutron("Net"),
    subnet: neutron("Subnet", { network: ref("net"), cidr: "10.0.0.0/24" }),
    router: neutron("Router", { external_gateway_info: { network: EXTERNAL_NETWORK } }),
    joint: neutron("RouterInterface", { router: ref("router"), subnet: ref("subnet") }),
    group: neutron("SecurityGroup", {
      rules: ["tcp", "udp"].map((protocol) => ({ protocol, port_range_min: 8080, port_range_max: 8080 })),
    }),
    lb: octavia("LoadBalancer", { vip_subnet: ref("subnet"), description: "Front (blue), $5\n" }),
    listener: octavia("Listener", { loadbalancer: ref("lb"), protocol: "HTTP", protocol_port: 80 }),
    pool: octavia("Pool", { listener: ref("listener"), protocol: "HTTP", lb_algorithm: "ROUND_ROBIN" }),
    monitor: octavia("HealthMonitor", {
      pool: ref("pool"),
      type: "HTTP",
      delay: 3,
      timeout: 9,
      max_retries: 3,
      url_path: "/up",
    }),
    ...more,
  };
  for (const [name, properties] of Object.entries(changes))
    resources[name] = { ...resources[name], properties: { ...resources[name].properties, ...properties } };
  const outputs = Object.fromEntries(Object.keys(resources).map((name) => [name, { value: attr(name, "show") }]));
  return { heat_template_version: "2018-08-31", resources, outputs };
}

/** The one balancer, as the cloud has it. */
async function seen(world) {
  const { elb, describe } = world.host.ports.cloud;
  const { LoadBalancers } = await elb("DescribeLoadBalancers", {});
  expect(LoadBalancers).toHaveLength(1);
  const [{ LoadBalancerArn, Scheme, SecurityGroups, AvailabilityZones }] = LoadBalancers;
  const { Listeners } = await elb("DescribeListeners", { LoadBalancerArn });
  const { TargetGroupArn } = Listeners[0].DefaultActions[0];
  const { TargetGroups } = await elb("DescribeTargetGroups", { TargetGroupArns: [TargetGroupArn] });
  const { TargetHealthDescriptions } = await elb("DescribeTargetHealth", { TargetGroupArn });
  const { Attributes } = await elb("DescribeTargetGroupAttributes", { TargetGroupArn });
  const { IpPermissions } = await describe("securityGroup", SecurityGroups[0]);
  return {
    arn: LoadBalancerArn,
    scheme: Scheme,
    groupId: SecurityGroups[0],
    publicIp: AvailabilityZones[0].LoadBalancerAddresses?.[0]?.IpAddress,
    listeners: Listeners.map(({ Protocol, Port }) => `${Protocol} ${Port}`),
    admits: IpPermissions.flatMap(({ FromPort, IpRanges }) => IpRanges.map(({ CidrIp }) => `${FromPort} ${CidrIp}`)),
    targets: TargetHealthDescriptions.map(({ Target }) => Target),
    sticky: Attributes.find(({ Key }) => Key === "stickiness.enabled").Value,
    ...TargetGroups[0],
  };
}

async function complete(operation) {
  const stack = await operation;
  expect(stack.stack_status, stack.stack_status_reason).toMatch(/^(CREATE|UPDATE|CHECK|DELETE)_COMPLETE$/);
  return stack.outputs;
}

async function removeAll(world) {
  await complete(world.remove("web"));
  expect(await world.leftovers()).toEqual([]);
}

const count = (world, action) => world.sandbox.calls.filter((call) => call.action === action).length;

test("a balancer with a floating IP serves nested members, follows an update, and goes whole", async () => {
  const world = await startWorld();
  const outputs = await complete(world.create("web", template({ floating, members: members(2) }), files));
  const first = await seen(world);
  expect(first).toMatchObject({
    scheme: "internet-facing",
    listeners: ["TCP 80"],
    admits: ["80 0.0.0.0/0"],
    targets: [{ Port: 8080 }, { Port: 8080 }],
    sticky: "false",
    HealthCheckPath: "/up",
    HealthCheckIntervalSeconds: 5,
    HealthCheckTimeoutSeconds: 4,
  });
  expect(outputs.pool).toMatchObject({
    healthmonitor_id: outputs.monitor.id,
    listeners: [{ id: outputs.listener.id }],
  });
  expect(outputs.pool.members).toHaveLength(2);
  expect(outputs.listener.default_pool_id).toBe(first.TargetGroupArn);
  expect(outputs.lb.pools).toEqual([{ id: first.TargetGroupArn }]);
  expect(outputs.floating).toMatchObject({ fixed_ip_address: outputs.lb.vip_address, port_id: outputs.lb.vip_port_id });

  const changes = {
    pool: { lb_algorithm: "SOURCE_IP" },
    monitor: { delay: 20 },
    listener: { allowed_cidrs: ["198.51.100.7/24"] },
  };
  const after = await complete(world.update("web", template({ floating, members: members(1) }, changes), files));
  const changed = { arn: first.arn, sticky: "true", admits: ["80 198.51.100.0/24"], HealthCheckIntervalSeconds: 20 };
  expect(await seen(world)).toMatchObject({ ...changed, targets: [{ Port: 8080 }] });
  expect(after.floating.floating_ip_address).toBe(outputs.floating.floating_ip_address);
  await complete(world.act("web", "check"));
  if (!onMoto) {
    expect(first.publicIp).toBe(outputs.floating.floating_ip_address);
    expect(outputs.lb.vip_address).toMatch(/^10\.0\.0\./);
    expect([count(world, "CreateLoadBalancer"), count(world, "AllocateAddress")]).toEqual([1, 1]);
  }
  await removeAll(world);
});

test.skipIf(onMoto)("it faces the internet only while it has a floating IP, through a rollback too", async () => {
  const world = await startWorld();
  world.sandbox.configure({ bootMs: 120_000, terminateMs: 40_000 });
  const closed = { scheme: "internal", listeners: ["TCP 80"], admits: ["80 10.0.0.0/8"] };
  const address = neutron("FloatingIP", { floating_network: EXTERNAL_NETWORK });
  const tie = neutron("FloatingIPAssociation", { floatingip_id: ref("address"), port_id: attr("lb", "vip_port_id") });
  await complete(world.create("web", template()));
  expect(await seen(world)).toMatchObject(closed);

  const broken = { type: "OS::Heat::TestResource", depends_on: "tie", properties: { fail: true } };
  const undone = await world.update("web", template({ address, tie, broken }), { disable_rollback: false });
  expect(undone.stack_status, undone.stack_status_reason).toBe("ROLLBACK_COMPLETE");
  expect(await seen(world)).toMatchObject(closed);

  const outputs = await complete(world.update("web", template({ address, tie })));
  expect(await seen(world)).toMatchObject({ publicIp: outputs.address.floating_ip_address, admits: ["80 0.0.0.0/0"] });
  await complete(world.update("web", template({ address })));
  expect(await seen(world)).toMatchObject(closed);
  await removeAll(world);
});

test.skipIf(onMoto)("lost replies make no duplicates, drift is repaired, and replacements take over", async () => {
  const world = await startWorld();
  const creates = ["CreateLoadBalancer", "CreateTargetGroup", "CreateListener", "RegisterTargets"];
  for (const action of creates) world.sandbox.inject({ action, fault: "lost-reply" });
  const far = octavia("PoolMember", { pool: ref("pool"), address: "192.168.7.7", protocol_port: 80 });
  const idle = octavia("PoolMember", { pool: ref("pool"), address: "10.0.0.99", protocol_port: 80, weight: 0 });
  const more = { floating, far, idle };
  await complete(world.create("web", template(more)));
  expect(creates.map((action) => count(world, action))).toEqual([1, 1, 1, 1]);
  const { arn, publicIp, targets } = await seen(world);
  expect(targets).toEqual([{ Id: "192.168.7.7", Port: 80, AvailabilityZone: "all" }]);

  world.sandbox.call("DeleteLoadBalancer", { LoadBalancerArn: arn });
  expect((await world.act("web", "check")).stack_status).toBe("CHECK_FAILED");
  await complete(world.update("web", template(more)));
  expect(await seen(world)).toMatchObject({ publicIp, targets, listeners: ["TCP 80"] });

  await complete(world.update("web", template(more, { listener: { protocol_port: 81 }, lb: { provider: "ovn" } })));
  expect(await seen(world)).toMatchObject({ publicIp, targets, listeners: ["TCP 81"], admits: ["81 0.0.0.0/0"] });
  await removeAll(world);
});

test("over UDP, members' groups admit the balancer's, and a listener may name its pool", async () => {
  const world = await startWorld();
  const pool = octavia("Pool", { loadbalancer: ref("lb"), protocol: "UDP", lb_algorithm: "SOURCE_IP_PORT" });
  const listener = octavia("Listener", { default_pool: ref("pool"), protocol: "UDP", protocol_port: 53 });
  const fixed = { lb: { vip_address: "10.0.0.50" } };
  const outputs = await complete(world.create("web", template({ pool, listener, members: members(1) }, fixed), files));
  expect(outputs.lb.vip_address).toBe("10.0.0.50");
  const { listeners, groupId } = await seen(world);
  expect(listeners).toEqual(["UDP 53"]);
  const [inner] = await world.host.ports.cloud.list("securityGroup", { "tag:hearth:form": "inner" });
  const naming = inner.IpPermissions.filter((rule) =>
    rule.UserIdGroupPairs?.some(({ GroupId }) => GroupId === groupId),
  );
  expect(naming).toMatchObject([{ IpProtocol: "udp", FromPort: 8080 }]);
  await removeAll(world);
});

test("what ELB cannot do is refused or warned about by name, before anything is made", async () => {
  const world = await startWorld();
  const preview = (...args) =>
    world.call("POST", "/stacks/preview", { stack_name: "web", template: template(...args) });
  const member = (properties) => ({
    one: octavia("PoolMember", { pool: ref("pool"), address: "10.0.0.9", protocol_port: 80, ...properties }),
  });
  for (const [more, changes, words] of [
    [{}, { listener: { protocol: "TERMINATED_HTTPS" } }, "TERMINATED_HTTPS needs a certificate"],
    [{ policy: octavia("L7Policy", {}) }, {}, "does not read requests"],
    [{ floating }, { lb: { vip_address: "10.0.0.50" } }, "Leave vip_address out"],
    [{ floating }, { router: { external_gateway_info: null } }, "needs a way to the external network"],
    [{}, { pool: { protocol: "UDP" } }, "cannot send to a pool that takes UDP"],
    [{}, { monitor: { expected_codes: "2xx" } }, "expected_codes must be"],
    [member({ address: "198.51.100.7" }), {}, "only to private IPv4 addresses"],
    [member({ pool: "elsewhere" }), {}, "is not a pool of this stack"],
  ]) {
    expect(await preview(more, changes)).toMatchObject({ status: 400, text: expect.stringContaining(words) });
  }
  const changes = { listener: { connection_limit: 9 }, pool: { session_persistence: { type: "HTTP_COOKIE" } } };
  const { text } = await world.call("POST", "/validate", { template: template(member({ weight: 5 }), changes) });
  for (const words of [
    "passed on as TCP",
    "ROUND_ROBIN",
    "HTTP_COOKIE",
    "limit connections",
    "delay becomes 5",
    "A weight",
  ])
    expect(text).toContain(words);
  expect(await world.leftovers()).toEqual([]);
});
