import { toJsonText } from "../../template/text.ts";
import type { Value } from "../../template/value.ts";
import { cloudConfigText } from "../cloud-init/cloud-config.ts";
import { CONFIG_TEXTS, type Draft, draft, finalText } from "../cloud-init/draft.ts";
import type { Context } from "../context.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { anything, boolean, list, map, record, string } from "../schema.ts";

export const GROUP = string("The tool that a software deployment hands it to.", { default: "Heat::Ungrouped" });

const VARIABLE = {
  name: string("Its name.", { required: true }),
  description: string("What it is for."),
  type: string("Its type.", {
    default: "String",
    allowed: ["String", "Number", "CommaDelimitedList", "Json", "Boolean"],
  }),
};

/** As on OpenStack, none of these reaches a server that takes the config as user data. */
const FOR_DEPLOYMENTS = {
  group: GROUP,
  options: map("Settings for the tool that a software deployment hands it to."),
  inputs: list(
    "What a software deployment gives it.",
    record("An input.", {
      ...VARIABLE,
      default: anything("Its value when none is given."),
      replace_on_change: boolean("Whether a change to it replaces the deployment.", { default: false }),
    }),
  ),
  outputs: list(
    "What it gives back to a software deployment.",
    record("An output.", {
      ...VARIABLE,
      error_output: boolean("Whether a value in it means failure.", { default: false }),
    }),
  ),
};

export const softwareConfig = defineResource({
  name: "OS::Heat::SoftwareConfig",
  description: "A script or other text. Its id, as user data or as a MIME part, stands for the text.",
  properties: { config: string("The text.", { default: "" }), ...FOR_DEPLOYMENTS },
  attributes: { config: "The text." },
  cloudFree: true,
  deploy: (context, { config }) => publishConfig(context, draft(config, String)),
});

export const structuredConfig = defineResource({
  name: "OS::Heat::StructuredConfig",
  description: "A SoftwareConfig that is a map. Its id, as user data or as a MIME part, stands for the map as JSON.",
  properties: { config: map("The map."), ...FOR_DEPLOYMENTS },
  attributes: { config: "The map." },
  cloudFree: true,
  deploy: (context, { config }) => publishConfig(context, draft(config, toJsonText), config),
});

export const cloudConfig = defineResource({
  name: "OS::Heat::CloudConfig",
  description: "Settings for cloud-init. Its id, as user data or as a MIME part, stands for them as cloud-config.",
  properties: { cloud_config: map("The settings.") },
  attributes: { config: { description: "The settings as cloud-config text.", from: ["cloud_config"] } },
  cloudFree: true,
  deploy: (context, { cloud_config }) => publishConfig(context, draft(cloud_config, cloudConfigText)),
});

export function publishConfig(context: Context, text: Draft, shown: Value = finalText(text)): Deployed {
  context.publish(CONFIG_TEXTS, context.ownId, text);
  return { id: context.ownId, attributes: new Map([["config", shown]]) };
}
