import { type Exchange, linesOf, type Minutes } from "../../shared/hosts/dialogue.ts";
import { renderJinja } from "../../shared/template/jinja.ts";
import { parseJson } from "../../shared/template/json.ts";
import { asMap, type Value, type ValueMap } from "../../shared/template/value.ts";

/** The commands of a template whose `ctx` shows what the session has saved so far. */
export function renderLines(
  { source, name, variables }: Required<Exchange>["template"],
  saved: Minutes["saved"],
): string[] {
  const current = addAt(parseJson(variables), ["ctx", "instance", "runtime_properties"], saved);
  return linesOf(renderJinja(source, current, name));
}

function addAt(value: Value | undefined, [step, ...rest]: readonly string[], entries: Minutes["saved"]): ValueMap {
  const map = asMap(value);
  return new Map([...map, ...(step === undefined ? entries : [[step, addAt(map.get(step), rest, entries)] as const])]);
}
