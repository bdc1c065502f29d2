import { known } from "../../template/unknown.ts";
import { toValue, toValueMap } from "../../template/value.ts";
import { defineResource } from "../resource-type.ts";
import { list, record, string } from "../schema.ts";
import { COMPONENT, FOR_DEPLOYMENTS, offerConfig } from "./config.ts";

export const softwareComponent = defineResource({
  name: "OS::Heat::SoftwareComponent",
  description: "A config for each action. A deployment of it runs on those actions, whatever its own say.",
  properties: {
    configs: list(
      "What to run, and when.",
      record("A config.", {
        actions: list("The actions that it is for.", string("An action."), { default: ["CREATE", "UPDATE"], min: 1 }),
        config: string("The text.", { default: "" }),
        tool: string("The tool that it is handed to, such as script.", { required: true }),
      }),
      { required: true, min: 1 },
    ),
    ...FOR_DEPLOYMENTS,
  },
  attributes: { configs: "Its configs." },
  cloudFree: true,

  deploy(context, { configs, ...shared }) {
    const tools = new Map<string, string>();
    for (const [index, { actions, tool }] of configs.entries()) {
      for (const action of new Set(actions.map(known))) {
        if (tools.has(action)) {
          const message = `More than one of its configs is for ${action}. Each action may have only one.`;
          throw context.invalid("PropertyConflict", message, ["configs", index, "actions"]);
        }
        tools.set(action, tool);
      }
    }
    offerConfig(context, { ...shared, group: COMPONENT, config: toValue({ configs }), tools });
    return { id: context.ownId, attributes: toValueMap({ configs }) };
  },
});
