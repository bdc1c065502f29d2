import { toJsonText } from "../../template/text.ts";
import { holdsUnknown, UNKNOWN } from "../../template/unknown.ts";
import { toValueMap, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { labels, withAuthorTags, withBareTags } from "../ec2/labels.ts";
import { launch, resolveMachine } from "../ec2/launch.ts";
import { type InstanceView, instanceLookup } from "../ec2/lookups/instance.ts";
import type { Tag } from "../ec2/parts/tags.ts";
import { addressAttributes, publicAddressesOf } from "../ec2/server-addresses.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { connectServer, type Wiring } from "./server-networks.ts";
import { SERVER_ATTRIBUTES, SERVER_PROPERTIES, type ServerProperties } from "./server-schema.ts";

/** IBM's templates keep settings for each cloud under these keys, at times with credentials among them. */
const CLOUD_SETTINGS = /^(ec2|softlayer|vmware|vra|azure|google)_properties$/;

export const server = defineResource({
  name: "OS::Nova::Server",
  description: "An EC2 instance, with an interface for each of its networks.",
  properties: SERVER_PROPERTIES,
  attributes: SERVER_ATTRIBUTES,
  canSnapshot: true,
  deploy: (context, properties) => deployServer(context, properties),
  describeExternal: describeServer,
  replacedBy,
});

export function replacedBy(before: ServerProperties, after: ServerProperties): string[] {
  return (["flavor", "image", "user_data"] as const).filter(
    (name) => before[name] !== after[name] && after[`${name}_update_policy`] === "REPLACE",
  );
}

export async function deployServer(
  context: Context,
  properties: ServerProperties,
  wiring: Partial<Wiring> = {},
): Promise<Deployed> {
  const { networks, security_groups: groups, user_data: userData, user_data_format: format } = properties;
  // A mapping may stand in for the image, and the schema has already refused it.
  const bootsFromVolume = properties.block_device_mapping.length + properties.block_device_mapping_v2.length > 0;
  const image = properties.image || (bootsFromVolume ? UNKNOWN : undefined);
  if (!image) throw context.invalid("MissingProperty", "A server needs an image.", ["image"]);
  const name = properties.name || context.physicalName;
  const machine = await resolveMachine(context, { ...properties, image });
  const nics = await connectServer(context, { name, networks, groups, forwards: false, ...wiring });
  const instance = launch(context, {
    machine,
    nics,
    boot: { userData, format, adminUser: properties.admin_user, adminPassword: properties.admin_pass },
    rebuildsForScript: properties.user_data_update_policy === "REBUILD",
    tags: tagsOf(context, name, properties),
  });
  return { id: instance.id, attributes: attributesOf(context, { ...instance, name, nics, words: properties.tags }) };
}

export async function describeServer(context: Context, id: string): Promise<ValueMap> {
  return attributesOf(context, await context.lookup(instanceLookup, id));
}

function attributesOf(context: Context, instance: InstanceView): ValueMap {
  const { id, name, nics, words, privateDnsName, publicDnsName } = instance;
  const [publicIp = ""] = publicAddressesOf(context, nics);
  return toValueMap({
    ...addressAttributes(context, nics),
    id,
    name,
    instance_name: id,
    accessIPv4: "",
    accessIPv6: "",
    console_urls: {},
    os_collect_config: {},
    tags: words,
    private_dns_name: privateDnsName,
    public_dns_name: publicIp && publicDnsName,
    public_ip_address: publicIp,
  });
}

function tagsOf(context: Context, name: string, { metadata, tags }: ServerProperties): Tag[] {
  if (metadata.has("ec2_properties") || context.metadata.has("ec2_properties")) {
    context.warn(
      "Ec2PropertiesIgnored",
      "ec2_properties is not read. Give its settings as properties of an IBM::EC2::Server.",
      ["metadata"],
    );
  }
  return withBareTags(
    context,
    withAuthorTags(context, labels({ Name: name }), textEntries(metadata), ["metadata"]),
    tags,
  );
}

function textEntries(metadata: ValueMap): [string, string][] {
  return [...metadata]
    .filter(([key]) => !CLOUD_SETTINGS.test(key))
    .map(([key, value]) => [
      key,
      typeof value === "string" ? value : holdsUnknown(value) ? UNKNOWN : toJsonText(value),
    ]);
}
