import { FLAVOR, IMAGE, type World } from "../support/world.ts";

export const ref = (name: string) => ({ get_resource: name });
export const attr = (...path: unknown[]) => ({ get_attr: path });

export const neutron = (type: string, properties: object = {}) => ({ type: `OS::Neutron::${type}`, properties });
export const server = (properties: object = {}) => ({
  type: "OS::Nova::Server",
  properties: { image: IMAGE, flavor: FLAVOR, ...properties },
});
export const port = (properties: object = {}) => neutron("Port", { network: ref("net"), ...properties });
export const floatingIp = (portName: string) =>
  neutron("FloatingIP", { floating_network: "public", port_id: ref(portName) });
export const group = (...rules: object[]) => neutron("SecurityGroup", { rules });
export const tcp = (number: number, more: object = {}) => ({
  protocol: "tcp",
  port_range_min: number,
  port_range_max: number,
  ...more,
});

/** A network with no router. */
export const network = (subnet: object = {}) => ({
  net: neutron("Net", { name: "private" }),
  subnet: neutron("Subnet", { network: ref("net"), cidr: "10.0.0.0/24", ...subnet }),
});

/** A network with a way to the internet. */
export const routedNetwork = (gateway: object = {}) => ({
  ...network(),
  router: neutron("Router", { external_gateway_info: { network: "public", ...gateway } }),
  link: neutron("RouterInterface", { router: ref("router"), subnet: ref("subnet") }),
});

export function hot(resources: object, outputs: object = {}) {
  const declared = Object.entries(outputs).map(([name, value]) => [name, { value }]);
  return { heat_template_version: "2021-04-16", resources, outputs: Object.fromEntries(declared) };
}

async function ending(world: World, name: string, status: string) {
  const stack = await world.settle(name);
  if (stack.stack_status !== status) throw new Error(`${stack.stack_status}: ${stack.stack_status_reason}`);
  return stack.outputs;
}

/** Creates a stack that must complete, and gives its outputs. */
export async function deploy(world: World, template: object, name = "s", extra: object = {}) {
  await world.begin(name, template, extra);
  return ending(world, name, "CREATE_COMPLETE");
}

/** Deletes stacks, and gives what is left in the cloud. */
export async function leftAfterDeleting(world: World, names = ["s"]) {
  for (const name of names) {
    await world.remove(name);
    await ending(world, name, "DELETE_COMPLETE");
  }
  return world.leftovers();
}

export async function instanceOf(world: World, id: string) {
  return (await world.ec2("DescribeInstances", { InstanceIds: [id] })).Reservations[0].Instances[0];
}

export async function interfaceOf(world: World, id: string) {
  return (await world.ec2("DescribeNetworkInterfaces", { NetworkInterfaceIds: [id] })).NetworkInterfaces[0];
}

export async function groupsOf(world: World, interfaceId: string) {
  const GroupIds = (await interfaceOf(world, interfaceId)).Groups.map((one) => one.GroupId);
  return (await world.ec2("DescribeSecurityGroups", { GroupIds })).SecurityGroups;
}

/** The blocks that may reach an interface, each with the first port. */
export async function admitted(world: World, interfaceId: string) {
  const permissions = (await groupsOf(world, interfaceId)).flatMap((one) => one.IpPermissions);
  return permissions
    .flatMap((one) => (one.IpRanges ?? []).map(({ CidrIp }) => `${one.FromPort ?? "all"} ${CidrIp}`))
    .sort();
}
