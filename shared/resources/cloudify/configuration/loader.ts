import { parseJson } from "../../../template/json.ts";
import { textsIn } from "../../../template/mask.ts";
import { TextError } from "../../../template/sites.ts";
import { isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import { EMPTY_MAP, isMap, isTruthy, kindOf, type Value, type ValueMap } from "../../../template/value.ts";
import type { Context } from "../../context.ts";
import type { Task } from "../task.ts";

export const PARAMS = "params";

export const loadConfiguration: Task = {
  names: ["cloudify_configuration.tasks.load_configuration"],
  run({ self, inputs, context, secrets }) {
    const given = [inputs.get("parameters") ?? null, self.properties.get("parameters_json") ?? null].find(isTruthy);
    const held = self.runtime.get(PARAMS) ?? EMPTY_MAP;
    const deep = inputs.get("merge_dicts") ?? false;
    if ([given, held, deep].some(isUnknown)) return self.set(PARAMS, UNKNOWN);
    const params = parametersIn(context, given ?? EMPTY_MAP);
    // Out of JSON text, the values of a secret would no longer be recognised.
    if (typeof given === "string" && secrets.includes(given)) context.conceal(textsIn(params));
    self.set(PARAMS, merge(isMap(held) ? held : EMPTY_MAP, params, isTruthy(deep)));
  },
};

function parametersIn(context: Context, given: Value): ValueMap {
  let parameters: Value;
  try {
    parameters = typeof given === "string" ? parseJson(given) : given;
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    throw context.invalid(error.code, `The parameters to load cannot be read. ${error.message}`);
  }
  if (isMap(parameters)) return parameters;
  throw context.invalid(
    "InvalidProperty",
    `The parameters to load must be a map, or JSON for one, not ${kindOf(parameters)}.`,
  );
}

function merge(under: ValueMap, over: ValueMap, deep: boolean): ValueMap {
  const merged = new Map(under);
  for (const [name, value] of over) {
    const held = under.get(name);
    merged.set(name, deep && isMap(held) && isMap(value) ? merge(held, value, deep) : value);
  }
  return merged;
}
