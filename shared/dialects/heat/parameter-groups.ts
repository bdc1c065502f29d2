import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { isList, isTruthy } from "../../template/value.ts";
import { asMap, field, hint, wrongKind } from "../shape.ts";

export function checkParameterGroups(section: Document, declared: ReadonlySet<string>, problems: Problems): void {
  if (!isList(section.value)) {
    if (isTruthy(section.value)) wrongKind("parameter_groups", "a list", section, problems);
    return;
  }
  const grouped = new Set<string>();
  for (const [index, value] of section.value.entries()) {
    for (const { value: name, at } of members({ value, at: section.at.child(index) }, problems)) {
      if (!declared.has(name)) {
        const advice = hint(name, declared, problems) || " Declare it under parameters.";
        problems.error("UnknownParameter", `The grouped parameter "${name}" is not declared.${advice}`, at);
      } else if (grouped.has(name)) {
        problems.error("InvalidParameterGroup", `The parameter "${name}" is grouped twice. Keep one.`, at);
      }
      grouped.add(name);
    }
  }
}

function members(written: Document, problems: Problems): Document<string>[] {
  const group = asMap(written, "Each entry of parameter_groups", problems);
  if (!group) return [];
  const { value, at } = field(group, "parameters");
  if (isList(value)) return value.map((name, index) => ({ value: toText(name), at: at.child(index) }));
  const label = toText(group.value.get("label") ?? "");
  problems.error("InvalidParameterGroup", `The parameter group "${label}" needs a list of parameters.`, at);
  return [];
}
