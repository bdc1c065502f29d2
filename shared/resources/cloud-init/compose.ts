import { toJsonText, toText } from "../../template/text.ts";
import { holdsUnknown, UNKNOWN } from "../../template/unknown.ts";
import { EMPTY_MAP, isList, isMap, kindOf, toValueMap, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { withoutCloudSettings } from "../ibm/cloud-settings.ts";
import { COLLECTOR_KEY } from "../software/job.ts";
import { POLLER, POLLER_PATH } from "../software/poller.ts";
import { cloudConfigText } from "./cloud-config.ts";
import { type Draft, draft } from "./draft.ts";
import { isMessage, multipart, textPart } from "./mime.ts";

export interface Boot {
  /** Text, or the id of a config. */
  readonly userData: string;
  readonly format: "HEAT_CFNTOOLS" | "RAW" | "SOFTWARE_CONFIG";
  readonly adminUser: string | undefined;
  readonly adminPassword: string | undefined;
  /** The personality: contents by path. */
  readonly files?: ValueMap;
  /** The settings of os-collect-config, if it is to fetch deployments. */
  readonly collector?: ValueMap;
}

const CFNTOOLS = "/var/lib/heat-cfntools";
// By default a later cloud-config replaces an earlier one's lists, so one write_files would undo the other.
const YIELD_TO_AUTHOR = "Merge-Type: dict(no_replace,recurse_list)+list(prepend)+str()";
/** Ignition's JSON and the tags of Windows' launch agents, neither of which can be a MIME part. */
const FOR_ANOTHER_AGENT = /^\s*(\{|<(powershell|script)>)/;

/** The author's user data, together with a cloud-config for what Nova and Heat would do by other means. */
export function composeUserData(context: Context, boot: Boot, theirs: Draft): Draft {
  const isWrapped = boot.format === "HEAT_CFNTOOLS";
  if (isWrapped && theirs.text.trim() && !theirs.text.startsWith("#!")) {
    const message =
      "In the HEAT_CFNTOOLS format, user data is run only if it begins with #!. For cloud-init to read it, set user_data_format: RAW.";
    context.warn("UserDataNotRun", message, ["user_data"]);
  }
  const config = ownConfig(context, boot, isWrapped ? theirs.text : "");
  if (config.size === 0) return theirs;
  const ours = draft(config, cloudConfigText);
  const isPartial = ours.isPartial || theirs.isPartial;
  if (isWrapped || !theirs.text) return { text: ours.text, isPartial };
  if (FOR_ANOTHER_AGENT.test(theirs.text)) {
    const message =
      "The user data is not for cloud-init, so it goes as it is, without admin_user, admin_pass, personality, the resource's metadata or the means to fetch deployments.";
    context.warn("NoCloudInit", message, ["user_data"]);
    return theirs;
  }
  const parts = [
    isMessage(theirs.text) ? theirs.text : textPart(theirs.text),
    textPart(ours.text, { subtype: "cloud-config", headers: [YIELD_TO_AUTHOR] }),
  ];
  return { text: multipart(parts), isPartial };
}

/** Leaves the files that Heat's own bundle would, where heat-cfntools looks for them. */
function ownConfig(context: Context, boot: Boot, script: string): ValueMap {
  const { format, adminUser, adminPassword, files, collector } = boot;
  const metadata = new Map(format === "RAW" ? [] : withoutCloudSettings(context.metadata));
  if (collector) metadata.set(COLLECTOR_KEY, collector);
  const initData = holdsUnknown(metadata) ? UNKNOWN : toJsonText(metadata);
  const written = [
    ...personality(context, files ?? EMPTY_MAP),
    ...(script ? [file(`${CFNTOOLS}/cfn-userdata`, "0700", script)] : []),
    ...(metadata.size > 0 ? [file(`${CFNTOOLS}/cfn-init-data`, "0600", initData)] : []),
    ...(collector ? [file(POLLER_PATH, "0700", POLLER)] : []),
  ];
  return toValueMap({
    ...(adminUser && { user: { name: adminUser } }),
    ...(adminPassword && { password: adminPassword, chpasswd: { expire: false } }),
    ...(written.length > 0 && { write_files: written }),
    ...(script.startsWith("#!") && { runcmd: [[`${CFNTOOLS}/cfn-userdata`]] }),
  });
}

/** As with Nova, only root and its group can read them. */
function personality(context: Context, files: ValueMap): ValueMap[] {
  return [...files].map(([path, content]) => {
    if (isList(content) || isMap(content)) {
      const message = `A file in personality must be text, not ${kindOf(content)}.`;
      throw context.invalid("WrongType", message, ["personality", path]);
    }
    return file(path.startsWith("/") ? path : `/${path}`, "0440", toText(content ?? ""));
  });
}

function file(path: string, permissions: string, content: string): ValueMap {
  return toValueMap({ path, permissions, content });
}
