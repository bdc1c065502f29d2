import { done, MISSING, type PartKind, type Step } from "../../part.ts";
import { tolerating } from "./steps.ts";

export interface AddressAssociationSpec {
  readonly allocationId: string;
  readonly interfaceId: string;
  readonly privateIp: string;
  /** It is only there as a way out, so any other Elastic IP may take its place. */
  readonly yields: boolean;
}

export const addressAssociationPart: PartKind<AddressAssociationSpec> = {
  name: "ec2.address-association",
  label: "Elastic IP association",
  canUpdate: (from, to) => idOf(from) === idOf(to),
  claims: ({ allocationId, interfaceId, privateIp, yields }) => [
    `the association of ${allocationId}`,
    ...(yields ? [] : [`the floating IP of ${privateIp} on ${interfaceId}`]),
  ],
  assume: (_spec, later) => ({ id: later("id") }),

  async create(step) {
    const { cloud, spec } = step;
    if (await hasYielded(step)) return idOf(spec);
    const call = cloud.ec2("AssociateAddress", {
      AllocationId: spec.allocationId,
      NetworkInterfaceId: spec.interfaceId,
      PrivateIpAddress: spec.privateIp,
      AllowReassociation: !spec.yields,
    });
    await (spec.yields ? tolerating(call, "Resource.AlreadyAssociated") : call);
    return idOf(spec);
  },
  find: async (step) => ((await associationId(step)) ? [idOf(step.spec)] : []),
  converge: async (step, id) => ((await holds(step)) ? done({ id }) : MISSING),
  async delete(step) {
    const AssociationId = await associationId(step);
    if (AssociationId)
      await tolerating(step.cloud.ec2("DisassociateAddress", { AssociationId }), "InvalidAssociationID.NotFound");
    return done();
  },
  observe: async (step) => ((await holds(step)) ? done([]) : MISSING),
};

function idOf({ allocationId, interfaceId, privateIp }: AddressAssociationSpec): string {
  return `${allocationId}/${interfaceId}/${privateIp}`;
}

async function associationId({ cloud, spec }: Step<AddressAssociationSpec>): Promise<string | undefined> {
  const address = await cloud.describe("address", spec.allocationId);
  return address?.NetworkInterfaceId === spec.interfaceId ? address.AssociationId : undefined;
}

async function hasYielded({ cloud, spec }: Step<AddressAssociationSpec>): Promise<boolean> {
  if (!spec.yields) return false;
  const holder = (await cloud.describe("networkInterface", spec.interfaceId))?.Association?.AllocationId;
  return holder !== undefined && holder !== spec.allocationId;
}

async function holds(step: Step<AddressAssociationSpec>): Promise<boolean> {
  return (await associationId(step)) !== undefined || hasYielded(step);
}
