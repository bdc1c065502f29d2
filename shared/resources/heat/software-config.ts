import { toJsonText } from "../../template/text.ts";
import { cloudConfigText } from "../cloud-init/cloud-config.ts";
import { CONFIG_TEXTS, type Draft, draft, finalText } from "../cloud-init/draft.ts";
import type { Context } from "../context.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { map, string } from "../schema.ts";
import { type Config, FOR_DEPLOYMENTS, GROUP, offerConfig } from "../software/config.ts";

export const softwareConfig = defineResource({
  name: "OS::Heat::SoftwareConfig",
  description: "A script or other text. Its id, as user data or as a MIME part, stands for the text.",
  properties: { config: string("The text.", { default: "" }), group: GROUP, ...FOR_DEPLOYMENTS },
  attributes: { config: "The text." },
  cloudFree: true,
  deploy: (context, properties) => publishConfig(context, draft(properties.config, String), properties),
});

export const structuredConfig = defineResource({
  name: "OS::Heat::StructuredConfig",
  description: "A SoftwareConfig that is a map. Its id, as user data or as a MIME part, stands for the map as JSON.",
  properties: { config: map("The map."), group: GROUP, ...FOR_DEPLOYMENTS },
  attributes: { config: "The map." },
  cloudFree: true,
  deploy: (context, properties) => publishConfig(context, draft(properties.config, toJsonText), properties),
});

export const cloudConfig = defineResource({
  name: "OS::Heat::CloudConfig",
  description: "Settings for cloud-init. Its id, as user data or as a MIME part, stands for them as cloud-config.",
  properties: { cloud_config: map("The settings.") },
  attributes: { config: { description: "The settings as cloud-config text.", from: ["cloud_config"] } },
  cloudFree: true,
  deploy: (context, { cloud_config }) => publishConfig(context, draft(cloud_config, cloudConfigText)),
});

export function publishConfig(context: Context, text: Draft, forDeployments: Partial<Config> = {}): Deployed {
  const { config = finalText(text) } = forDeployments;
  context.publish(CONFIG_TEXTS, context.ownId, text);
  offerConfig(context, { ...forDeployments, config });
  return { id: context.ownId, attributes: new Map([["config", config]]) };
}
