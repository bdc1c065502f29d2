import { anything, boolean, list, map, string } from "../schema.ts";

// Properties that several of Neutron's types have.

export const name = string("A name for it. By default, one made from the stack's and the resource's.", {
  onChange: "update",
});

export const tags = list("Words to tag it with. On EC2 each is a tag with no value.", string("A tag."), {
  onChange: "update",
});

export const valueSpecs = map("Extra fields for Neutron's API.", {
  onChange: "update",
  approximated: "These are fields of Neutron's API, and have no effect on EC2.",
});

export const adminStateUp = boolean("Whether it carries traffic.", {
  default: true,
  onChange: "update",
  unsupported: "EC2 cannot switch part of a network off. Leave the resource out until it is needed.",
});

export const tenantId = string("The project that owns it.", {
  approximated: "It belongs to the stack's project, whatever is named here.",
});

export const qosPolicy = string("A quality-of-service policy.", {
  onChange: "update",
  approximated: "EC2 has no such policies: bandwidth follows the instance type.",
});

export const zoneHints = list("Zones in which to run it.", anything("A zone."), {
  onChange: "update",
  approximated: "All that a stack makes is in one zone, so hints have no effect.",
});

export const dnsSetting = string("A name to publish in DNS.", {
  onChange: "update",
  approximated: "No DNS record is made. EC2 gives each address a name of its own; use Route 53 for others.",
});
