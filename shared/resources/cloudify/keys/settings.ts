import type { ValueMap } from "../../../template/value.ts";
import type { Context } from "../../context.ts";
import { checkProperties, type Finding, formatPath, readProperties } from "../../parse-properties.ts";
import type { Fields, PropertiesOf } from "../../schema.ts";

/** The entries that a schema names, checked and converted. A later source beats an earlier one. */
export function readSettings<Schema extends Fields>(
  context: Context,
  schema: Schema,
  ...sources: readonly ValueMap[]
): PropertiesOf<Schema> {
  const given = new Map(sources.flatMap((source) => [...source]).filter(([name]) => Object.hasOwn(schema, name)));
  const findings: Finding[] = [];
  const checked = checkProperties(schema, given, findings);
  for (const { severity, code, predicate, path } of findings) {
    const message = `${formatPath(path)} ${predicate}`;
    if (severity === "warning") context.warn(code, message);
    else throw severity === "error" ? context.invalid(code, message) : context.unsupported(message);
  }
  return readProperties(schema, checked);
}
