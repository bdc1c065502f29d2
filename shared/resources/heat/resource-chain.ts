import { known } from "../../template/unknown.ts";
import { defineResource } from "../resource-type.ts";
import { boolean, list, map, string } from "../schema.ts";
import { collectiveAttribute } from "./members.ts";

export const resourceChain = defineResource({
  name: "OS::Heat::ResourceChain",
  description: "Resources of different types with the same properties, deployed one after another in a nested stack.",
  properties: {
    resources: list("The type or template of each member.", string("A type."), { required: true, onChange: "update" }),
    concurrent: boolean("Whether the members are deployed side by side instead.", { default: false }),
    resource_properties: map("The properties of every member."),
  },
  attributes: { refs: "The members' ids, in order.", attributes: "One attribute of every member, by name." },
  hasDynamicAttribute: () => true,
  nestedAttribute: collectiveAttribute,

  async deploy(context, { resources, concurrent, resource_properties }) {
    const { id } = await context.nest({
      members: () =>
        resources.map((type, index) => ({
          name: String(index),
          type: known(type),
          properties: resource_properties,
          dependsOn: concurrent || index === 0 ? [] : [String(index - 1)],
          typeFrom: ["resources", index],
          propertiesFrom: ["resource_properties"],
        })),
    });
    return { id };
  },
});
