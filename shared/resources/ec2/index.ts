import { VOLUME_PARTS, VOLUME_TYPES } from "../cinder/index.ts";
import type { Lookup } from "../lookup.ts";
import { extraRoute } from "../neutron/extra-route.ts";
import { floatingIp } from "../neutron/floating-ip.ts";
import { floatingIpAssociation } from "../neutron/floating-ip-association.ts";
import { net } from "../neutron/net.ts";
import { port } from "../neutron/port.ts";
import { router } from "../neutron/router.ts";
import { routerGateway } from "../neutron/router-gateway.ts";
import { routerInterface } from "../neutron/router-interface.ts";
import { securityGroup } from "../neutron/security-group.ts";
import { securityGroupRule } from "../neutron/security-group-rule.ts";
import { subnet } from "../neutron/subnet.ts";
import { novaFloatingIp } from "../nova/floating-ip.ts";
import { novaFloatingIpAssociation } from "../nova/floating-ip-association.ts";
import { ibmServer } from "../nova/ibm-server.ts";
import { keyPair } from "../nova/key-pair.ts";
import { server } from "../nova/server.ts";
import { serverGroup } from "../nova/server-group.ts";
import type { PartKind } from "../part.ts";
import type { ResourceType } from "../resource-type.ts";
import { hostLookup, snapshotLookup, volumeLookup } from "./lookups/disks.ts";
import { flavorLookup } from "./lookups/flavor.ts";
import { imageLookup } from "./lookups/image.ts";
import { keyPairLookup } from "./lookups/key-pair.ts";
import { interfaceLookup } from "./lookups/network-interface.ts";
import { groupLookup } from "./lookups/security-group.ts";
import { subnetLookup } from "./lookups/subnets.ts";
import { addressPart } from "./parts/address.ts";
import { addressAssociationPart } from "./parts/address-association.ts";
import { automaticAddressPart } from "./parts/automatic-address.ts";
import { cidrBlockPart } from "./parts/cidr-block.ts";
import { gatewayAttachmentPart } from "./parts/gateway-attachment.ts";
import { instancePart } from "./parts/instance.ts";
import { instanceBackupPart } from "./parts/instance-backup.ts";
import { interfaceAttachmentPart } from "./parts/interface-attachment.ts";
import { internetGatewayPart } from "./parts/internet-gateway.ts";
import { keyPairPart } from "./parts/key-pair.ts";
import { natGatewayPart } from "./parts/nat-gateway.ts";
import { interfacePart } from "./parts/network-interface.ts";
import { placementGroupPart } from "./parts/placement-group.ts";
import { routePart } from "./parts/route.ts";
import { routeTablePart } from "./parts/route-table.ts";
import { routeTableAssociationPart } from "./parts/route-table-association.ts";
import { securityGroupPart } from "./parts/security-group.ts";
import { addedRulePart, rulesPart } from "./parts/security-group-rules.ts";
import { subnetPart } from "./parts/subnet.ts";
import { vpcPart } from "./parts/vpc.ts";

export const EC2_PARTS: readonly PartKind[] = [
  ...VOLUME_PARTS,
  addedRulePart,
  addressAssociationPart,
  addressPart,
  automaticAddressPart,
  cidrBlockPart,
  gatewayAttachmentPart,
  instanceBackupPart,
  instancePart,
  interfaceAttachmentPart,
  interfacePart,
  internetGatewayPart,
  keyPairPart,
  natGatewayPart,
  placementGroupPart,
  routePart,
  routeTableAssociationPart,
  routeTablePart,
  rulesPart,
  securityGroupPart,
  subnetPart,
  vpcPart,
];

export const EC2_TYPES: readonly ResourceType[] = [
  ...VOLUME_TYPES,
  extraRoute,
  floatingIp,
  floatingIpAssociation,
  ibmServer,
  keyPair,
  net,
  novaFloatingIp,
  novaFloatingIpAssociation,
  port,
  router,
  routerGateway,
  routerInterface,
  securityGroup,
  securityGroupRule,
  server,
  serverGroup,
  subnet,
];

/** Any name may be that of an external network, or of a router. One that is wrong is caught where it is used. */
const anyName: Lookup<string> = { name: "name", ask: async (name) => name, assume: (name) => name };

/** The custom constraints that ask the cloud, by the lookups that the types themselves use. */
export const CLOUD_CONSTRAINTS: ReadonlyMap<string, Lookup> = new Map<string, Lookup>([
  ["cinder.snapshot", snapshotLookup],
  ["cinder.volume", volumeLookup],
  ["glance.image", imageLookup],
  ["neutron.network", anyName],
  ["neutron.port", interfaceLookup],
  ["neutron.router", anyName],
  ["neutron.security_group", groupLookup],
  ["neutron.subnet", subnetLookup],
  ["nova.flavor", flavorLookup],
  ["nova.keypair", keyPairLookup],
  ["nova.network", anyName],
  ["nova.server", hostLookup],
]);
