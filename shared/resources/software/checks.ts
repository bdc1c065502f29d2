import { isUnknown, NotYetKnown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { NICS_OF_SERVER } from "../ec2/topics.ts";
import { mayReachOut } from "../wait/guests.ts";
import { AGENTS } from "./agent.ts";
import { CONFIGS, type Config, NO_CONFIG } from "./config.ts";
import type { Source } from "./derive.ts";

export function findConfig(context: Context, id: string | undefined): Config {
  const [config] = id ? context.read(CONFIGS, id) : [NO_CONFIG];
  if (config) return config;
  if (isUnknown(id)) throw new NotYetKnown();
  const message = `"${id}" is not the id of a config in this stack, or in one nested with it. Use get_resource on an OS::Heat::SoftwareConfig, StructuredConfig or SoftwareComponent.`;
  throw context.invalid("UnknownConfig", message, ["config"]);
}

/** Refuses a server that would never fetch the deployment. */
export function checkServer(context: Context, id: string): void {
  const path = ["server"];
  const [hasAgent] = context.read(AGENTS, id);
  const nics = context.read(NICS_OF_SERVER, id);
  if (hasAgent && context.rehearsing && !nics.some((nic) => mayReachOut(context, nic))) {
    const message =
      "Its server has no way out to fetch it by. Join its subnet to a Router that has external_gateway_info.";
    context.warn("NoWayOut", message, path);
  }
  if (hasAgent) return;
  if (hasAgent === false) {
    const message =
      "Its server was launched without an address to fetch deployments from. Mark the server unhealthy, so that the next update replaces it.";
    throw context.invalid("NoAgent", message, path);
  }
  if (nics.length > 0)
    throw context.invalid("NoAgent", "Its server must have user_data_format: SOFTWARE_CONFIG.", path);
  if (isUnknown(id)) return;
  const message = `"${id}" is not a server of this stack, or of one nested with it, and a server fetches only its own stack's deployments. Put the two in one stack.`;
  throw context.unsupported(message, path);
}

export function warnOfNeeds(context: Context, { settings, config }: Source): void {
  for (const group of new Set(config.tools?.values() ?? [config.group])) {
    if (group === "script" || isUnknown(group)) continue;
    const result = settings.signal_transport === "NO_SIGNAL" ? "it is not run" : "the deployment fails";
    const message = `Hearth's poller runs only the group "script". For "${group}" the server needs os-collect-config and that group's hook, or ${result}.`;
    context.warn("NeedsHeatAgent", message, ["config"]);
  }
  if (settings.signal_transport === "HEAT_SIGNAL" || settings.signal_transport === "ZAQAR_SIGNAL") {
    const message = `With the signal_transport ${settings.signal_transport} the server gets a URL in deploy_signal_id, and no Keystone user or queue. heat-config-notify works with either.`;
    context.warn("Approximated", message, ["signal_transport"]);
  }
}
