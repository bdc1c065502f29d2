import { findAddress } from "../ec2/public-addresses.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";
import { exposePort } from "./expose-port.ts";

export const floatingIpAssociation = defineResource({
  name: "OS::Neutron::FloatingIPAssociation",
  description: "Associates an Elastic IP address with a port.",
  properties: {
    floatingip_id: string("The floating IP.", { required: true, onChange: "update" }),
    port_id: string("The port that it leads to.", { required: true, onChange: "update" }),
    fixed_ip_address: string("Which of the port's addresses it leads to. By default, the first.", {
      format: "ip_addr",
      onChange: "update",
    }),
  },
  attributes: {},

  async deploy(context, { floatingip_id, port_id, fixed_ip_address }) {
    const address = await findAddress(context, floatingip_id, ["floatingip_id"]);
    await exposePort(context, port_id, address, fixed_ip_address);
    return { id: context.ownId };
  },
});
