import { textLength } from "../../template/text.ts";
import { isUnknown } from "../../template/unknown.ts";
import type { ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { labels, textEntries, withAuthorTags, withBareTags } from "../ec2/labels.ts";
import type { Tag } from "../ec2/parts/tags.ts";
import { withoutCloudSettings } from "../ibm/cloud-settings.ts";
import type { ServerProperties } from "./server-schema.ts";

type Entries = readonly (readonly [string, string])[];

const LONGEST = 255;
const PATH = ["metadata"];

/** `fromEc2Properties` are meant for EC2, so a Name among them is the one that counts. */
export function serverTags(
  context: Context,
  name: string,
  properties: ServerProperties,
  fromEc2Properties: Entries,
): Tag[] {
  const own = labels({ Name: new Map(fromEc2Properties).get("Name") || name });
  const entries = [
    ...fromEc2Properties.filter(([key]) => key !== "Name"),
    ...novaMetadata(context, properties.metadata),
  ];
  return withBareTags(context, withAuthorTags(context, own, entries, PATH), properties.tags);
}

/** The metadata as Nova would keep it, and within its limits. */
export function novaMetadata(context: Context, metadata: ValueMap): Entries {
  const entries = textEntries(withoutCloudSettings(metadata));
  const isLong = (text: string): boolean => !isUnknown(text) && textLength(text) > LONGEST;
  for (const [key, value] of entries) {
    if (!isLong(key) && !isLong(value)) continue;
    const what = isLong(key) ? "A key of metadata" : `The value of metadata.${key}, as JSON if it is not a string,`;
    throw context.invalid("InvalidProperty", `${what} may have at most ${LONGEST} characters.`, [...PATH, key]);
  }
  return entries;
}
