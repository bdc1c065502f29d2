import { defineResource } from "../resource-type.ts";
import { boolean, string } from "../schema.ts";
import { deployServer, describeServer, replacedBy } from "./server.ts";
import { IMAGE_UPDATE_POLICIES, SERVER_ATTRIBUTES, SERVER_PROPERTIES } from "./server-schema.ts";

const { image_update_policy, config_drive } = SERVER_PROPERTIES;

export const ibmServer = defineResource({
  name: "IBM::EC2::Server",
  description: "OS::Nova::Server, with a few properties and attributes that only EC2 has.",
  properties: {
    ...SERVER_PROPERTIES,
    image_update_policy: string(image_update_policy.description, {
      default: "REPLACE",
      allowed: IMAGE_UPDATE_POLICIES,
      onChange: "update",
    }),
    config_drive: string(config_drive.description, { approximated: config_drive.approximated }),
    subnet_id: string("The subnet of its first interface."),
    disable_source_dest_check: boolean("Lets the interfaces that it makes pass on traffic, as a NAT instance does.", {
      default: false,
      onChange: "update",
    }),
    nat_routetable: string("A route table in which to send all traffic to this server.", {
      unsupported: "Hearth does not route through instances. Use a Router with external_gateway_info.",
    }),
  },
  attributes: {
    ...SERVER_ATTRIBUTES,
    id: "The instance's id.",
    private_dns_name: "Its name inside the VPC.",
    public_dns_name: "The name of its floating IP, or empty.",
    public_ip_address: "Its floating IP, or empty.",
  },
  canSnapshot: true,
  describeExternal: describeServer,
  replacedBy,

  deploy(context, properties) {
    const { subnet_id: subnet, disable_source_dest_check: forwards, networks } = properties;
    const [first, ...others] = networks;
    if (subnet && first?.port)
      context.warn("SubnetFromPort", "subnet_id has no effect, because the first interface is a port.", ["subnet_id"]);
    if (forwards && networks.some((entry) => entry.port)) {
      const message = "This does not reach the server's ports. Give each of them allowed_address_pairs.";
      context.warn("CheckStaysOn", message, ["disable_source_dest_check"]);
    }
    return deployServer(context, properties, {
      forwards,
      networks: subnet ? [{ ...first, subnet }, ...others] : networks,
    });
  },
});
