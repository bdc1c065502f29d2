import { addressPath } from "../ec2/server-addresses.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";
import { deployServer, describeServer, replacedBy } from "./server.ts";
import { SERVER_EXTRAS } from "./server-extras.ts";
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
    config_drive: string(config_drive.description, { default: "False", approximated: config_drive.approximated }),
    ...SERVER_EXTRAS,
  },
  attributes: {
    ...SERVER_ATTRIBUTES,
    id: "The instance's id.",
    private_dns_name: "Its name inside the VPC.",
    public_dns_name: "The name of its floating IP, or empty.",
    public_ip_address: "Its floating IP, or empty.",
  },
  attributePath: addressPath,
  canSnapshot: true,
  describeExternal: describeServer,
  replacedBy,
  deploy: deployServer,
});
