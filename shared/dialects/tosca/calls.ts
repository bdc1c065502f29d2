import { isMap, type Value } from "../../template/value.ts";

const FUNCTION_NAMES: ReadonlySet<string> = new Set([
  "get_input",
  "get_property",
  "get_attribute",
  "get_operation_output",
  "get_artifact",
  "get_nodes_of_type",
  "concat",
  "join",
  "token",
]);

/** Whether a value is a map whose only key names a function. */
export function isCall(value: Value): boolean {
  if (!isMap(value) || value.size !== 1) return false;
  const [name = ""] = value.keys();
  return FUNCTION_NAMES.has(name);
}
