import { done, type Facts, type PartKind } from "../../part.ts";
import { doneAfter, inspect, present } from "./steps.ts";
import { convergeTags, findByToken, type Tagged, tagDrift, tagsAtCreation } from "./tags.ts";

export interface AddressFacts extends Facts {
  readonly publicIp: string;
}

export const addressPart: PartKind<Tagged, AddressFacts> = {
  name: "ec2.address",
  label: "Elastic IP address",
  canUpdate: () => true,
  assume: (_spec, later) => ({ id: later("id"), publicIp: later("publicIp") }),

  async create(step) {
    const reply = await step.cloud.ec2("AllocateAddress", {
      Domain: "vpc",
      TagSpecifications: tagsAtCreation(step, "elastic-ip"),
    });
    return present(reply.AllocationId, "the allocation's id");
  },
  find: findByToken("address"),
  converge: (step, id) =>
    inspect(step, "address", id, async (address) => {
      await convergeTags(step, id, address.Tags);
      return done({ id, publicIp: present(address.PublicIp, "the address") });
    }),
  // It looks first because releasing an address twice can fail as AuthFailure, not as NotFound.
  delete: (step, id) =>
    inspect(step, "address", id, () => doneAfter(step.cloud.ec2("ReleaseAddress", { AllocationId: id }))),
  observe: (step, id) => inspect(step, "address", id, (address) => done(tagDrift(step, address.Tags))),
};
