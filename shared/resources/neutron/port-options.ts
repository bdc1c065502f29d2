import { boolean, list, record, string } from "../schema.ts";
import * as common from "./common.ts";

/** What a Port takes, and a server too for the ports that it makes. */
export const PORT_OPTIONS = {
  allowed_address_pairs: list(
    "Other addresses that the port may send from and receive for.",
    record("An address.", {
      ip_address: string("An address or a block.", { required: true, format: "ip_or_cidr" }),
      mac_address: string("The MAC address that goes with it.", { format: "mac_addr" }),
    }),
    {
      onChange: "update",
      approximated:
        "The source/destination check is turned off, for all addresses. EC2 does not move an address on ARP, so VRRP failover will not work: move it through EC2's API.",
    },
  ),
  port_security_enabled: boolean(
    "Whether security groups and the source/destination check apply. By default, as on its network.",
    { onChange: "update" },
  ),
  mac_address: string("Its MAC address.", {
    format: "mac_addr",
    unsupported: "EC2 assigns MAC addresses. Leave it out, and read the mac_address attribute.",
  }),
  no_fixed_ips: boolean("Whether it has no address.", {
    default: false,
    onChange: "update",
    unsupported: "Every EC2 interface has an address. Leave it out.",
  }),
  "binding:vnic_type": string("The kind of virtual card.", {
    default: "normal",
    allowed: ["normal", "direct", "macvtap", "direct-physical", "baremetal", "virtio-forwarder", "smart-nic"],
    onChange: "update",
    unsupported: "EC2 offers one kind of interface, which already uses SR-IOV. Use normal.",
  }),
  propagate_uplink_status: boolean("Whether its link follows the physical one.", {
    onChange: "update",
    approximated: "It has no effect on EC2.",
  }),
  admin_state_up: common.adminStateUp,
  qos_policy: common.qosPolicy,
  value_specs: common.valueSpecs,
};
