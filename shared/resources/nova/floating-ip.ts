import { toValueMap } from "../../template/value.ts";
import { addressLookup } from "../ec2/lookups/address.ts";
import { allocateAddress } from "../ec2/public-addresses.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";

export const novaFloatingIp = defineResource({
  name: "OS::Nova::FloatingIP",
  description: "An Elastic IP address.",
  properties: { pool: string("The external network. Any name will do.") },
  attributes: { ip: "The public address.", pool: "The external network, as the template names it." },

  deploy(context, { pool }) {
    const { id, publicIp } = allocateAddress(context);
    return { id, attributes: toValueMap({ id, ip: publicIp, pool }) };
  },

  async describeExternal(context, reference) {
    const { id, publicIp } = await context.lookup(addressLookup, reference);
    return toValueMap({ id, ip: publicIp });
  },
});
