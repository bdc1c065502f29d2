import type { ResourceType } from "../resource-type.ts";
import { ibmEip, ibmEipAssociation } from "./eip.ts";
import { ibmInternetGateway } from "./internet-gateway.ts";
import { ibmPort } from "./port.ts";
import { ibmRouteTable, ibmRouteTableAssociation } from "./route-table.ts";
import { ibmSecurityGroup } from "./security-group.ts";
import { ibmSubnet } from "./subnet.ts";
import { ibmVpc } from "./vpc.ts";

export const IBM_TYPES: readonly ResourceType[] = [
  ibmEip,
  ibmEipAssociation,
  ibmInternetGateway,
  ibmPort,
  ibmRouteTable,
  ibmRouteTableAssociation,
  ibmSecurityGroup,
  ibmSubnet,
  ibmVpc,
];
