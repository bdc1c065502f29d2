import { done, type PartKind } from "../../part.ts";
import { doneUnlessHeld, holdersOfGateway } from "./holders.ts";
import { inspect, present } from "./steps.ts";
import { convergeTags, findByToken, type Tagged, tagDrift, tagsAtCreation } from "./tags.ts";

export const internetGatewayPart: PartKind<Tagged> = {
  name: "ec2.internet-gateway",
  label: "internet gateway",
  canUpdate: () => true,
  assume: (_spec, later) => ({ id: later("id") }),

  async create(step) {
    const reply = await step.cloud.ec2("CreateInternetGateway", {
      TagSpecifications: tagsAtCreation(step, "internet-gateway"),
    });
    return present(reply.InternetGateway?.InternetGatewayId, "the gateway's id");
  },
  find: findByToken("internetGateway"),
  converge: (step, id) =>
    inspect(step, "internetGateway", id, async (gateway) => {
      await convergeTags(step, id, gateway.Tags);
      return done({ id });
    }),
  delete: ({ cloud }, id) =>
    doneUnlessHeld(cloud.ec2("DeleteInternetGateway", { InternetGatewayId: id }), () => holdersOfGateway(cloud, id)),
  observe: (step, id) => inspect(step, "internetGateway", id, (gateway) => done(tagDrift(step, gateway.Tags))),
};
