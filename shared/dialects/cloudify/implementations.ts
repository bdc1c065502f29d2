import { TemplateError } from "../../template/diagnostics.ts";
import type { Value, ValueMap } from "../../template/value.ts";
import type { Implementation } from "./operations.ts";
import type { Resources } from "./resources.ts";

const SCRIPT_TASK = "script_runner.tasks.run";

/** The plugin function that an operation calls, and its inputs. Throws TemplateError. */
export function resolveImplementation(
  { value, at, file }: Implementation,
  inputs: ValueMap,
  plugins: ReadonlySet<string>,
  resources: Resources,
): { task: string; inputs: ValueMap } {
  const script = (key: string, text: Value): { task: string; inputs: ValueMap } => {
    if (!inputs.has("script_path")) return { task: SCRIPT_TASK, inputs: new Map([...inputs, [key, text]]) };
    throw new TemplateError("ConflictingKeys", "An operation that is a script cannot have the input script_path.", at);
  };
  // A folded scalar ends in a line break, which does not make it a script.
  const name = value.trim();
  if (name.includes("\n")) return script("script_source", value);
  const isDotted = /^[\w.-]{1,500}$/.test(name);
  for (let dot = name.indexOf("."); dot > 0 && isDotted; dot = name.indexOf(".", dot + 1)) {
    const plugin = name.slice(0, dot);
    const isPlugin = plugins.has(plugin) || plugins.has(file.prefix + plugin);
    // A file such as "script.sh" starts like a function of the plugin "script".
    if (isPlugin && !resources.locate(name, file.key)) return { task: name.slice(dot + 1), inputs };
  }
  const path = resources.locate(name, file.key);
  if (path !== undefined) return script("script_path", path);
  if (value.includes("\n") && /\s/.test(name)) return script("script_source", value);
  if (name.includes("://")) throw resources.absence({ value: name, at, declaredIn: file.key });
  const message = `The implementation "${name}" is neither among the files sent nor a function of an imported plugin.`;
  throw new TemplateError("UnknownImplementation", message + resources.hint(name), at);
}
