import type { SecurityGroup } from "@aws-sdk/client-ec2";
import { ACCOUNT_ID, type Account } from "../account.ts";
import { action, text } from "../action.ts";
import { invalidValue, refuse } from "../aws-error.ts";
import type { GroupRow } from "../rows.ts";
import { describe, type Filters, ids, paged } from "./describe.ts";
import { ALL_TRAFFIC, GROUP_TEXT, GROUP_TEXT_RULE, toPermissions } from "./permissions.ts";
import { tagged, tagsFor, tagsOf } from "./tags.ts";

const filters: Filters<GroupRow> = {
  "group-id": (group) => group.id,
  "group-name": (group) => group.name,
  "vpc-id": (group) => group.vpcId,
  description: (group) => group.description,
  "ip-permission.group-id": (group, account) =>
    account.rules.under(group.id).map((rule) => (rule.egress ? undefined : rule.peerId)),
  "egress.ip-permission.group-id": (group, account) =>
    account.rules.under(group.id).map((rule) => (rule.egress ? rule.peerId : undefined)),
  "owner-id": () => ACCOUNT_ID,
};

function view(account: Account, group: GroupRow): SecurityGroup {
  const rules = account.rules.under(group.id);
  return {
    GroupId: group.id,
    GroupName: group.name,
    Description: group.description,
    VpcId: group.vpcId,
    OwnerId: ACCOUNT_ID,
    IpPermissions: toPermissions(rules.filter((rule) => !rule.egress)),
    IpPermissionsEgress: toPermissions(rules.filter((rule) => rule.egress)),
    Tags: tagsOf(group),
  };
}

function addGroup(account: Account, fields: Pick<GroupRow, "vpcId" | "name" | "description" | "tags">): GroupRow {
  const group = account.groups.add(fields);
  account.rules.add({ groupId: group.id, egress: true, ...ALL_TRAFFIC, cidr: "0.0.0.0/0" });
  return group;
}

export function addDefaultGroup(account: Account, vpcId: string): void {
  const { id } = addGroup(account, { vpcId, name: "default", description: "default VPC security group" });
  account.rules.add({ groupId: id, egress: false, ...ALL_TRAFFIC, peerId: id });
}

export function removeGroup(account: Account, groupId: string): void {
  account.rules.deleteUnder(groupId);
  account.groups.delete(groupId);
}

/** The groups for an interface in this VPC: those named, or else the default one. */
export function groupsForInterface(account: Account, vpcId: string, named: readonly string[] | undefined): string[] {
  if (!named) return account.groups.under(`${vpcId} default`).map((group) => group.id);
  const groupIds = [...new Set(named)];
  for (const id of groupIds) checkGroupIn(account, vpcId, id);
  account.checkQuota("groupsPerInterface", groupIds.length);
  return groupIds;
}

export function checkGroupIn(account: Account, vpcId: string, groupId: string): void {
  if (account.groups.get(groupId).vpcId !== vpcId) {
    refuse("InvalidGroup.NotFound", "You have specified two resources that belong to different networks.");
  }
}

function defaultVpcId(account: Account): string {
  return account.vpcs.all().find((vpc) => vpc.stock)?.id ?? refuse("VPCIdNotSpecified", "No default VPC for this user");
}

const groupText = text.min(1).regex(GROUP_TEXT, GROUP_TEXT_RULE);

export const groupActions = {
  CreateSecurityGroup: action(
    { GroupName: groupText, Description: groupText, VpcId: text.optional(), ...tagged },
    (account, input) => {
      const vpcId = account.vpcs.get(input.VpcId ?? defaultVpcId(account)).id;
      const name = input.GroupName.trim();
      if (/^(sg-|default$|$)/i.test(name))
        invalidValue("GroupName", name, "It may not be blank, be 'default' or start with sg-.");
      if (account.groups.count(`${vpcId} ${name.toLowerCase()}`) > 0) {
        refuse("InvalidGroup.Duplicate", `The security group '${name}' already exists for VPC '${vpcId}'`);
      }
      account.checkQuota("securityGroups", account.groups.size + 1);
      const group = addGroup(account, {
        vpcId,
        name,
        description: input.Description,
        tags: tagsFor(input, "security-group"),
      });
      return { GroupId: group.id, Tags: tagsOf(group) };
    },
  ),

  DeleteSecurityGroup: action({ GroupId: text }, (account, { GroupId }) => {
    if (account.groups.get(GroupId).name === "default") {
      refuse("CannotDelete", `the specified group: "${GroupId}" name: "default" cannot be deleted by a user`);
    }
    const isReferenced = account.rules.under(`peer ${GroupId}`).some((rule) => rule.groupId !== GroupId);
    if (isReferenced || account.interfaces.count(GroupId) > 0)
      refuse("DependencyViolation", `resource ${GroupId} has a dependent object`);
    removeGroup(account, GroupId);
    return { Return: true, GroupId };
  }),

  DescribeSecurityGroups: action({ GroupIds: ids, ...paged }, (account, input, caller) => {
    const { rows, next } = describe(account, caller, account.groups, filters, input, input.GroupIds);
    return { SecurityGroups: rows.map((group) => view(account, group)), ...next };
  }),
};
