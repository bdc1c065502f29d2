import { EXTERNAL_NETWORK, FLAVOR, IMAGE } from "./world.ts";

export const hot = (resources: object, rest: object = {}) => ({
  heat_template_version: "2021-04-16",
  resources,
  ...rest,
});
export const ref = (name: string) => ({ get_resource: name });
export const attr = (...path: (string | number)[]) => ({ get_attr: path });
export const value = (value: unknown, rest: object = {}) => ({
  type: "OS::Heat::Value",
  properties: { value },
  ...rest,
});
export const outputs = (values: Record<string, unknown>) => ({
  outputs: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
});

export const server = (properties: object = {}, rest: object = {}) => ({
  type: "OS::Nova::Server",
  properties: { image: IMAGE, flavor: FLAVOR, ...properties },
  ...rest,
});

/** Written dependants first, with none of the ordering that Heat implies spelt out. */
export const webResources = () => ({
  address: {
    type: "OS::Neutron::FloatingIP",
    properties: { floating_network: EXTERNAL_NETWORK, port_id: ref("port") },
  },
  server: server({ networks: [{ port: ref("port") }] }),
  port: { type: "OS::Neutron::Port", properties: { network: ref("net"), security_groups: [ref("group")] } },
  group: {
    type: "OS::Neutron::SecurityGroup",
    properties: { rules: [{ protocol: "tcp", port_range_min: 80, port_range_max: 80 }] },
  },
  link: { type: "OS::Neutron::RouterInterface", properties: { router: ref("router"), subnet: ref("subnet") } },
  router: { type: "OS::Neutron::Router", properties: { external_gateway_info: { network: EXTERNAL_NETWORK } } },
  subnet: { type: "OS::Neutron::Subnet", properties: { network: ref("net"), cidr: "10.1.0.0/24" } },
  net: { type: "OS::Neutron::Net" },
});

export const web = () =>
  hot(webResources(), outputs({ instance: ref("server"), address: attr("address", "floating_ip_address") }));
