import type { ResourceType } from "../resource-type.ts";
import { awsEip, awsEipAssociation } from "./eip.ts";
import { awsInstance } from "./instance.ts";
import { awsGatewayAttachment, awsInternetGateway } from "./internet-gateway.ts";
import { awsNetworkInterface } from "./network-interface.ts";
import { awsRouteTable, awsRouteTableAssociation } from "./route-table.ts";
import { awsSecurityGroup } from "./security-group.ts";
import { awsSubnet } from "./subnet.ts";
import { awsVpc } from "./vpc.ts";

export const AWS_TYPES: readonly ResourceType[] = [
  awsEip,
  awsEipAssociation,
  awsGatewayAttachment,
  awsInstance,
  awsInternetGateway,
  awsNetworkInterface,
  awsRouteTable,
  awsRouteTableAssociation,
  awsSecurityGroup,
  awsSubnet,
  awsVpc,
];
