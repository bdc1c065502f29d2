import { findServerNic } from "../ec2/plug.ts";
import { expose, findAddress } from "../ec2/public-addresses.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";

export const novaFloatingIpAssociation = defineResource({
  name: "OS::Nova::FloatingIPAssociation",
  description: "Associates an Elastic IP address with a server's first interface.",
  properties: {
    floating_ip: string("The floating IP.", { required: true, onChange: "update" }),
    server_id: string("The server that it leads to.", { required: true, onChange: "update" }),
  },
  attributes: {},

  async deploy(context, { floating_ip, server_id }) {
    const address = await findAddress(context, floating_ip, ["floating_ip"]);
    expose(context, await findServerNic(context, server_id, ["server_id"]), address, undefined, ["server_id"]);
    return { id: context.ownId };
  },
});
