import { toValueMap, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { addressLookup } from "../ec2/lookups/address.ts";
import type { AddressFacts } from "../ec2/parts/address.ts";
import { allocateAddress } from "../ec2/public-addresses.ts";
import { EXPOSURE_OF_ADDRESS, type Exposure } from "../ec2/topics.ts";
import { defineResource } from "../resource-type.ts";
import { type PropertiesOf, string } from "../schema.ts";
import * as common from "./common.ts";
import { exposePort } from "./expose-port.ts";

const PROPERTIES = {
  floating_network: string("The external network. Any name will do.", {
    required: true,
    alias: "floating_network_id",
  }),
  port_id: string("The port that it leads to.", { onChange: "update" }),
  fixed_ip_address: string("Which of the port's addresses it leads to. By default, the first.", {
    format: "ip_addr",
    onChange: "update",
  }),
  floating_ip_address: string("The address to ask for.", {
    format: "ip_addr",
    unsupported: "EC2 picks the address. Leave it out, and read the floating_ip_address attribute.",
  }),
  floating_subnet: string("The external subnet to take it from.", {
    approximated: "The address comes from Amazon's pool.",
  }),
  dns_domain: common.dnsSetting,
  dns_name: common.dnsSetting,
  value_specs: common.valueSpecs,
};
type Properties = PropertiesOf<typeof PROPERTIES>;

export const floatingIp = defineResource({
  name: "OS::Neutron::FloatingIP",
  description: "An Elastic IP address, and its association with a port.",
  properties: PROPERTIES,
  attributes: {
    fixed_ip_address: "The private address that it leads to.",
    floating_ip_address: "The public address.",
    floating_network_id: { description: "The external network, as the template names it.", from: ["floating_network"] },
    port_id: "The port that it leads to.",
    router_id: "The router that it is reached by, if that is the stack's.",
    tenant_id: "The stack's project.",
  },

  async deploy(context, properties) {
    const { id, attributes } = await makeFloatingIp(context, properties);
    return { id, attributes };
  },

  async describeExternal(context, reference) {
    const { id, publicIp, privateIp, interfaceId } = await context.lookup(addressLookup, reference);
    return toValueMap({
      id,
      floating_ip_address: publicIp,
      fixed_ip_address: privateIp,
      port_id: interfaceId,
      tenant_id: context.project,
    });
  },
});

export async function makeFloatingIp(
  context: Context,
  { floating_network, port_id, fixed_ip_address }: Properties,
): Promise<AddressFacts & { exposure: Exposure | undefined; attributes: ValueMap }> {
  if (fixed_ip_address && !port_id)
    throw context.invalid("MissingProperty", "fixed_ip_address needs port_id.", ["fixed_ip_address"]);
  const address = allocateAddress(context);
  const exposure = port_id
    ? await exposePort(context, port_id, address, fixed_ip_address)
    : context.read(EXPOSURE_OF_ADDRESS, address.id)[0];
  const attributes = toValueMap({
    id: address.id,
    fixed_ip_address: exposure?.privateIp,
    floating_ip_address: address.publicIp,
    floating_network_id: floating_network,
    port_id: exposure?.interfaceId,
    router_id: exposure?.routerId,
    tenant_id: context.project,
  });
  return { ...address, exposure, attributes };
}
