import { isUnknown } from "../../template/unknown.ts";
import { toValueMap, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { textEntries } from "../ec2/labels.ts";
import { defineResource } from "../resource-type.ts";
import { boolean, map, string } from "../schema.ts";
import { BUCKET_ATTRIBUTES, bucketTags, ensureBucket, websiteOf } from "./bucket.ts";
import type { BucketSettings } from "./settings.ts";

const META = "X-Container-Meta";
const READ = "X-Container-Read";
/** Metadata that switches something on in Swift. A Temp-URL-Key is a secret too, so none of these becomes a tag. */
const SWIFT_FEATURES = /^(web-|temp-url-key|quota-|access-control-)/i;
const REFERRER = /^\.r(?:ef|eferr?er)?\s*:\s*(.*)$/;

export const container = defineResource({
  name: "OS::Swift::Container",
  description: "An S3 bucket, under a name that Hearth derives.",
  properties: {
    name: string("Part of the bucket's name. get_resource gives the whole."),
    [READ]: string("Who may read it: .r:* is anyone, and with .rlistings they may list it too.", {
      onChange: "update",
    }),
    "X-Container-Write": string("Who may write to it.", {
      onChange: "update",
      approximated: "S3 knows no Keystone users. Grant writing through IAM.",
    }),
    [META]: map("Web-Index and Web-Error make it a website. Plain entries become tags.", { onChange: "update" }),
    "X-Account-Meta": map("Metadata for the whole account.", {
      onChange: "update",
      approximated: "S3 keeps no metadata for an account, so it has no effect.",
    }),
    PurgeOnDelete: boolean("Whether its objects are deleted with it. If not, it cannot be deleted until it is empty.", {
      default: false,
      onChange: "update",
    }),
  },
  attributes: {
    ...BUCKET_ATTRIBUTES,
    RootURL: "The URL of S3 in the region.",
    ObjectCount: "Always null: S3 keeps no running count.",
    BytesUsed: "Always null: S3 keeps no running total.",
    HeadContainer: "Always null: a bucket has no such headers.",
  },

  deploy(context, { name, [READ]: acl = "", [META]: metadata, PurgeOnDelete: purge }) {
    if (name) {
      const message =
        "All of S3's customers share its names, so the bucket's has this one in the middle. Use get_resource wherever it is needed.";
      context.warn("Approximated", message, ["name"]);
    }
    const { id, domain, rootUrl, websiteUrl } = ensureBucket(context, {
      name: name || context.name,
      purge,
      everyone: readAcl(context, acl),
      ...readMetadata(context, metadata),
    });
    return { id, attributes: toValueMap({ DomainName: domain, WebsiteURL: websiteUrl, RootURL: rootUrl }) };
  },
});

/** Never admits anyone whom Swift would not. */
function readAcl(context: Context, acl: string): BucketSettings["everyone"] {
  if (isUnknown(acl)) return "nothing";
  const elements = acl.split(",").flatMap((element) => element.trim() || []);
  const referrer = (element: string): string | undefined => REFERRER.exec(element)?.[1];
  const barsSome = elements.some((element) => referrer(element)?.startsWith("-"));
  const isPublic = !barsSome && elements.some((element) => referrer(element) === "*");
  const unmet = elements.filter(
    (element) => !isPublic || (referrer(element) === undefined && element !== ".rlistings"),
  );
  if (unmet.length > 0) {
    const message = `${READ} grants nothing for ${unmet.join(", ")}: a bucket is open to everyone or private. Grant the rest through IAM.`;
    context.warn("Approximated", message, [READ]);
  }
  if (!isPublic) return "nothing";
  return elements.includes(".rlistings") ? "list" : "read";
}

function readMetadata(context: Context, metadata: ValueMap): Pick<BucketSettings, "tags" | "website"> {
  const entries = textEntries(metadata);
  const header = (name: string): string | undefined => entries.find(([key]) => key.toLowerCase() === name)?.[1];
  for (const [key] of entries) {
    if (!SWIFT_FEATURES.test(key) || /^web-(index|error)$/i.test(key)) continue;
    context.warn("Approximated", `${META}.${key} is a setting of Swift's, and has no effect on the bucket.`, [
      META,
      key,
    ]);
  }
  // Swift puts the status before this name, and S3 has one page for every error.
  const suffix = header("web-error");
  const error = suffix && !isUnknown(suffix) ? `404${suffix}` : suffix;
  if (error) context.warn("Approximated", "Web-Error names one page for every error: the one for 404.", [META]);
  return {
    website: websiteOf(context, { index: header("web-index"), error }, [META]),
    tags: bucketTags(
      context,
      entries.filter(([key]) => !SWIFT_FEATURES.test(key)),
      [META],
    ),
  };
}
