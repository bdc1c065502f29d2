import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isMap } from "../../template/value.ts";
import { asOptionalMap, checkKeys, field, fields } from "../shape.ts";
import { itemsOf, within } from "../typed/lists.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Imported } from "./imports.ts";
import { type SectionName, type Sections, TOOL_SECTIONS } from "./sections.ts";
import { gateKeys } from "./versions.ts";

/** What only a Cloudify manager acts on: what to call an entry, and what becomes of it here. */
const UNUSED: readonly (readonly [SectionName, noun: string, fate: string])[] = [
  ["workflows", "workflow", "is never run. Hearth installs, updates and uninstalls"],
  ["policy_types", "policy type", "has no effect"],
  ["policy_triggers", "policy trigger", "has no effect"],
  ["labels", "label", "is not put on the stack. Only this blueprint's functions read it"],
  ["blueprint_labels", "blueprint label", "has no effect"],
  ["resource_tags", "resource tag", "is not put on anything. Give a node its own Tags"],
];

export function warnOfUnused(sections: Sections, { files, pluginSettings }: Imported, catalogue: Catalogue): void {
  const { problems } = catalogue;
  for (const [section, noun, fate] of UNUSED) {
    for (const [name, { at, file }] of sections[section]) {
      if (!file.isBuiltIn) problems.warn("NotCarriedOut", `The ${noun} "${name}" ${fate}.`, at);
    }
  }
  for (const { value, at, file } of sections.workflows.values()) {
    if (isMap(value)) gateKeys({ value, at }, { availability_rules: 4 }, catalogue.scopeOf(file).gate);
  }
  for (const [key, { at }] of files.flatMap(({ body }) => fields(body))) {
    if (TOOL_SECTIONS.includes(key)) problems.warn("NotCarriedOut", `The section "${key}" has no effect.`, at);
  }
  for (const [name, { at }] of pluginSettings.flatMap(fields)) {
    const message = `The plugin property "${name}" has no effect. Hearth acts with its own role, in its own region.`;
    problems.warn("NotCarriedOut", message, at);
  }
}

/** Every name that a plugin goes by. */
export function readPlugins({ plugins }: Sections, problems: Problems): Set<string> {
  for (const [name, plugin] of plugins) {
    const { value, at } = field(asOptionalMap(plugin, `The plugin "${name}"`, problems), "executor");
    if (value === "central_deployment_agent" || value === "host_agent" || plugin.file.isBuiltIn) continue;
    problems.error(
      "InvalidValue",
      `The plugin "${name}" needs an executor: central_deployment_agent or host_agent.`,
      at,
    );
  }
  return new Set([...plugins].flatMap(([name, { aliases }]) => [name, ...aliases]));
}

export function readLabels({ labels }: Sections, problems: Problems): Map<string, Document> {
  return new Map(
    Array.from(labels, ([name, label]) => {
      const subject = `The label "${name}"`;
      const body = asOptionalMap(label, subject, problems);
      checkKeys(body, ["values"], subject, problems);
      const values = field(body, "values");
      const items = itemsOf(values, `The values of ${within(subject)}`, problems);
      return [name, { value: items.map(({ value }) => value), at: values.at }];
    }),
  );
}
