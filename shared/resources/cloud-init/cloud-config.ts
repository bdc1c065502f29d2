import { type DumpOptions, dump, FAILSAFE_SCHEMA, Type } from "js-yaml";
import { toRepr } from "../../template/text.ts";
import { isList, isMap, type Value } from "../../template/value.ts";

/** Scalars as YAML 1.1 has them, which is what cloud-init reads. A key that `resolve` takes is given quotes. */
const NON_STRING = new Type("!scalar", {
  kind: "scalar",
  predicate: (value: unknown) => value === null || ["boolean", "bigint", "number"].includes(typeof value),
  represent: (value: unknown) => (typeof value === "number" ? floatText(value) : String(value)),
  resolve: (text: string) => /^([^a-z_]|(yes|no|true|false|on|off|null)$)/i.test(text),
});

const STYLE = {
  schema: FAILSAFE_SCHEMA.extend({ implicit: [NON_STRING] }),
  forceQuotes: true,
  quotingType: '"',
  lineWidth: -1,
  noRefs: true,
  // As Heat does. The order shows in such settings as apt's sources.
  sortKeys: true,
} as const;

export function cloudConfigText(config: Value): string {
  return `#cloud-config\n${cloudInitYaml(config)}`;
}

export function cloudInitYaml(config: Value, style: DumpOptions = {}): string {
  return dump(toPlain(config), { ...STYLE, ...style });
}

function toPlain(value: Value): unknown {
  if (isList(value)) return value.map(toPlain);
  return isMap(value) ? Object.fromEntries([...value].map(([key, item]) => [key, toPlain(item)])) : value;
}

/** Without a point, `1e+16` and `inf` would be strings. */
function floatText(value: number): string {
  return toRepr(value)
    .replace(/^-?\d+(?=e)/, "$&.0")
    .replace(/inf|nan/, ".$&");
}
