import type { Account } from "./account.ts";
import { addVpc } from "./ec2/vpcs.ts";

/** Gives an empty account the default VPC that AWS gives a new one. */
export function addDefaultVpc(account: Account): void {
  const vpcId = addVpc(account, { cidr: "172.31.0.0/16", dnsHostnames: true }).id;
  const gatewayId = account.gateways.add({ vpcId }).id;
  for (const table of account.routeTables.under(vpcId))
    account.routes.add({ tableId: table.id, destination: "0.0.0.0/0", gatewayId });
  for (const [index, zone] of account.zones.entries())
    account.subnets.add({ vpcId, zone, cidr: `172.31.${index * 16}.0/20`, mapPublicIp: true });
  for (const table of account.tables.values()) {
    for (const row of table.all()) table.update(row.id, { stock: true });
  }
}
