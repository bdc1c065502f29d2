import { isUnknown, NotYetKnown } from "../../template/unknown.ts";
import { asMap, EMPTY_MAP, isMap, kindOf, type Value, type ValueMap } from "../../template/value.ts";
import type { Turn } from "./task.ts";

const FILE = "cloudify.nodes.File";
const SHARED = "cloudify.nodes.SharedResource";
const FILE_NEEDS = ["resource_path", "file_path", "owner", "mode"];

/** By node type, the fields of `resource_config` that may be written as properties instead. */
const TOP_LEVEL: ReadonlyMap<string, readonly string[]> = new Map([
  ["cloudify.nodes.DeploymentProxy", ["blueprint", "deployment", "reexecute", "executions_start_args"]],
  ["cloudify.nodes.NodeInstanceProxy", ["node_instance"]],
  ["cloudify.nodes.Component", ["blueprint", "deployment", "executions_start_args"]],
  [SHARED, ["deployment"]],
  [
    "cloudify.nodes.keys.RSAKey",
    "key_name algorithm bits comment passphrase openssh_format public_key_path private_key_path unvalidated".split(" "),
  ],
  [FILE, [...FILE_NEEDS, "template_variables", "use_sudo", "allow_failure"]],
]);

/** By node type, the required fields. Their data type cannot require them, since either place may give them. */
const NEEDS: ReadonlyMap<string, readonly string[]> = new Map([
  ["cloudify.nodes.NodeInstanceProxy", ["node_instance.node.id"]],
  [SHARED, ["deployment.id"]],
  [FILE, FILE_NEEDS],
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
  const missing = self.types.flatMap((type) => NEEDS.get(type) ?? []).filter((path) => lacks(config, path.split(".")));
  if (missing.length === 0) return config;
  throw context.invalid("MissingProperty", `It needs ${missing.join(", ")}, under resource_config or as a property.`);
}

function lacks(value: Value, [key, ...rest]: readonly string[]): boolean {
  if (key === undefined || isUnknown(value)) return value === null;
  return lacks(asMap(value).get(key) ?? null, rest);
}

function overlay(under: Value, over: Value): Value {
  if (!isMap(under) || !isMap(over)) return over;
  return new Map([...under, ...[...over].filter(([, value]) => value !== null)]);
}
