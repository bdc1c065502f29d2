import type { Plugin } from "../task.ts";
import { ADDRESS_TASKS } from "./addresses.ts";
import { IMAGE_TASKS } from "./images.ts";
import { INSTANCE_TASKS } from "./instances.ts";
import { INTERFACE_TASKS } from "./interfaces.ts";
import { KEY_PAIR_TASKS } from "./key-pairs.ts";
import { NETWORK_TASKS } from "./networks.ts";
import { operation, preparing, undoing } from "./operation.ts";
import { ROUTING_TASKS } from "./routing.ts";
import { GROUP_TASKS } from "./security-groups.ts";
import { VOLUME_TASKS } from "./volumes.ts";

// biome-ignore format: a table
const MODULES = [
  "ebs", "elasticip", "eni", "instances", "internet_gateway", "keypair", "nat_gateway", "route", "routetable",
  "securitygroup", "subnet", "vpc",
];

/** A create ends with the instance running, and a part's spec is the record that drift is judged by. */
const DONE_BY_CREATE = [
  "instances.start",
  "securitygroup.poststart_authorize",
  ...["ebs", "eni", "instances", "securitygroup", "subnet", "vpc"].map((module) => `${module}.poststart`),
];

export const aws: Plugin = {
  tasks: [
    ...preparing(...MODULES),
    ...ADDRESS_TASKS,
    ...GROUP_TASKS,
    ...IMAGE_TASKS,
    ...INSTANCE_TASKS,
    ...INTERFACE_TASKS,
    ...KEY_PAIR_TASKS,
    ...NETWORK_TASKS,
    ...ROUTING_TASKS,
    ...VOLUME_TASKS,
    ...DONE_BY_CREATE.map((name) => operation(name, () => {})),
    undoing(
      ...[...MODULES, "image"].map((module) => `${module}.delete`),
      ...["ebs", "elasticip", "eni", "internet_gateway", "routetable"].map((module) => `${module}.detach`),
      "ebs.detach_using_relationship",
      "instances.stop",
      "securitygroup.revoke_egress_rules",
      "securitygroup.revoke_ingress_rules",
      "subnet.unset_subnet",
    ),
  ],
  // They are all among EC2's.
  parts: [],
};
