import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { toJsonText } from "../../template/text.ts";
import { holdsUnknown, isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Context } from "../context.ts";

export interface Boot {
  readonly userData: string;
  readonly format: "HEAT_CFNTOOLS" | "RAW" | "SOFTWARE_CONFIG";
  readonly adminUser: string | undefined;
  readonly adminPassword: string | undefined;
}

const MOST_BYTES = 16 * 1024;
const CFNTOOLS = "/var/lib/heat-cfntools";
const PATH = ["user_data"];
// cloud-init reads YAML 1.1, in which a bare 1_000 is a number.
const YAML_STYLE = { forceQuotes: true, quotingType: '"', lineWidth: -1 } as const;

export function digestOf(text: string): string {
  return isUnknown(text) ? text : createHash("sha256").update(text).digest("hex");
}

/** What EC2 is to hand to cloud-init, in base64. The same input gives the same bytes. */
export function encodeUserData(context: Context, boot: Boot): string | undefined {
  if (isUnknown(boot.userData)) return UNKNOWN;
  warnOfSurprises(context, boot);
  const plain = Buffer.from(compose(context, boot));
  const bytes = plain.length > MOST_BYTES ? gzipSync(plain, { level: 9 }) : plain;
  if (bytes.length <= MOST_BYTES) return bytes.toString("base64") || undefined;
  throw context.unsupported(
    `The user data is ${bytes.length} bytes even when compressed, and EC2 takes ${MOST_BYTES}. Have a short script download the rest.`,
    PATH,
  );
}

function compose(context: Context, boot: Boot): string {
  const config = ownConfig(context, boot);
  const ours = Object.keys(config).length > 0 ? `#cloud-config\n${dump(config, YAML_STYLE)}` : "";
  const theirs = boot.format === "HEAT_CFNTOOLS" ? "" : boot.userData;
  // Theirs comes last, so that it wins where both set a key.
  return ours && theirs ? multipart([ours, theirs]) : ours || theirs;
}

/** Leaves the files that Heat's own bundle would, where heat-cfntools looks for them. */
function ownConfig({ metadata }: Context, { userData, format, adminUser, adminPassword }: Boot): object {
  const script = format === "HEAT_CFNTOOLS" ? userData : "";
  const hasMetadata = format !== "RAW" && metadata.size > 0 && !holdsUnknown(metadata);
  const files = [
    ...(script ? [{ path: `${CFNTOOLS}/cfn-userdata`, permissions: "0700", content: script }] : []),
    ...(hasMetadata ? [{ path: `${CFNTOOLS}/cfn-init-data`, permissions: "0600", content: toJsonText(metadata) }] : []),
  ];
  return {
    ...(adminUser && format !== "RAW" && { user: adminUser }),
    ...(adminPassword && { password: adminPassword, chpasswd: { expire: false } }),
    ...(files.length > 0 && { write_files: files }),
    ...(script.startsWith("#!") && { runcmd: [[`${CFNTOOLS}/cfn-userdata`]] }),
  };
}

function multipart(texts: readonly string[]): string {
  const boundary = digestOf(texts.join("")).slice(0, 32);
  const parts = texts.map((text) => `--${boundary}\n${mimePart(text)}\n`).join("");
  return `Content-Type: multipart/mixed; boundary="${boundary}"\nMIME-Version: 1.0\n\n${parts}--${boundary}--\n`;
}

/** cloud-init tells what a text/plain part is from its first line, as it does for user data that is not MIME. */
function mimePart(text: string): string {
  if (/^(content-type|mime-version):/i.test(text)) return text;
  const header = 'Content-Type: text/plain; charset="utf-8"';
  if (Buffer.byteLength(text) === text.length) return `${header}\n\n${text}`;
  return `${header}\nContent-Transfer-Encoding: base64\n\n${Buffer.from(text).toString("base64").replace(/.{76}/g, "$&\n")}`;
}

function warnOfSurprises(context: Context, { userData, format }: Boot): void {
  if (format === "HEAT_CFNTOOLS" && userData.trim() && !userData.startsWith("#!")) {
    const message =
      "In the HEAT_CFNTOOLS format, user data is run only if it begins with #!. For cloud-init to read it, set user_data_format: RAW.";
    context.warn("UserDataNotRun", message, PATH);
  }
  if (userData.includes("169.254.169.254/openstack")) {
    context.warn(
      "OpenStackMetadata",
      "The user data reads the metadata service's /openstack paths, which EC2 lacks. Use /latest/meta-data.",
      PATH,
    );
  }
  if (/\beth\d\b/.test(userData)) {
    context.warn(
      "DeviceName",
      "The user data names a device such as eth0. On EC2 most images call their interfaces ens5, ens6 and so on.",
      PATH,
    );
  }
}
