import { isUnknown, NotYetKnown } from "../../template/unknown.ts";
import { EMPTY_MAP, isMap, kindOf, type Value, type ValueMap } from "../../template/value.ts";
import type { Turn } from "./task.ts";

const FILE = "cloudify.nodes.File";
const FILE_NEEDS = ["resource_path", "file_path", "owner", "mode"];

/** By node type, the fields of `resource_config` that may be written as properties instead. */
const TOP_LEVEL: ReadonlyMap<string, readonly string[]> = new Map([
  ["cloudify.nodes.DeploymentProxy", ["blueprint", "deployment", "reexecute", "executions_start_args"]],
  ["cloudify.nodes.NodeInstanceProxy", ["node_instance"]],
  [
    "cloudify.nodes.keys.RSAKey",
    "key_name algorithm bits comment passphrase openssh_format public_key_path private_key_path unvalidated".split(" "),
  ],
  [FILE, [...FILE_NEEDS, "template_variables", "use_sudo", "allow_failure"]],
]);

/**
 * A node's `resource_config`, overlaid by the fields that are written at the top level, and then, key by key, by the
 * operation's own input of that name.
 */
export function resourceConfig({ self, inputs, context }: Pick<Turn, "self" | "inputs" | "context">): ValueMap {
  const configIn = (holder: ValueMap): ValueMap => {
    const config = holder.get("resource_config") ?? EMPTY_MAP;
    if (isUnknown(config)) throw new NotYetKnown();
    if (isMap(config)) return config;
    throw context.invalid("InvalidProperty", `resource_config must be a map, not ${kindOf(config)}.`);
  };
  const config = new Map(configIn(self.properties));
  for (const name of self.types.flatMap((type) => TOP_LEVEL.get(type) ?? [])) {
    const [nested, top] = [config.get(name) ?? null, self.properties.get(name) ?? null];
    // Cloudify declares key_name in both places and reads the nested one, so blueprints with both rely on that.
    if (top !== null && !(name === "key_name" && nested !== null)) config.set(name, overlay(nested, top));
  }
  for (const [name, value] of configIn(inputs)) config.set(name, value);
  const missing = self.types.includes(FILE) ? FILE_NEEDS.filter((name) => (config.get(name) ?? null) === null) : [];
  if (missing.length > 0) {
    throw context.invalid(
      "MissingProperty",
      `A File needs ${missing.join(", ")}, under resource_config or as a property.`,
    );
  }
  return config;
}

function overlay(under: Value, over: Value): Value {
  if (!isMap(under) || !isMap(over)) return over;
  return new Map([...under, ...[...over].filter(([, value]) => value !== null)]);
}
