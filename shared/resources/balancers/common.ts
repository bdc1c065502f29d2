import type { Context } from "../context.ts";
import { labels } from "../ec2/labels.ts";
import type { Tag } from "../ec2/parts/tags.ts";
import { boolean, integer, string } from "../schema.ts";
import type { Transport } from "./parts/target-group.ts";

// What several of a balancer's types have.

export const description = string("What it is for.", { default: "", onChange: "update" });

export const adminStateUp = boolean("Whether it carries traffic.", { default: true, onChange: "update" });

export const protocolPort = integer("The port number.", { required: true, min: 1, max: 65535 });

export function transportOf(context: Context, protocol: string): Transport {
  if (protocol !== "TERMINATED_HTTPS") return protocol === "UDP" ? "UDP" : "TCP";
  throw context.unsupported(
    "TERMINATED_HTTPS needs a certificate from Barbican, which AWS does not have. Use HTTPS, which passes TLS through to the members.",
    ["protocol"],
  );
}

/** Both are always there, so that an update overwrites them. */
export function describedAs(name: string, description: string): Tag[] {
  return labels({ Name: name, Description: description || name });
}

/** As Octavia lists related things. */
export function idList(ids: readonly string[]): { id: string }[] {
  return ids.map((id) => ({ id }));
}
