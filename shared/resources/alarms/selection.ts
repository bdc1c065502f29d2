import { parseJson } from "../../template/json.ts";
import { toText } from "../../template/text.ts";
import { isUnknown, known } from "../../template/unknown.ts";
import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { type Measured, serversWith } from "./metering.ts";

/** That an instance has this value for a key of its metering metadata or, without a key, as its id. */
export interface Condition {
  readonly key?: string;
  readonly value: string;
}

type QueryTerm = Readonly<Record<"field" | "op" | "value", string | undefined>>;

const PATH = ["query"];
const METADATA_FIELD = /^(?:resource_)?metadata\.(?:user_metadata|metering)\.(.+)$/;

/** The instances that meet every condition. */
export function select(context: Context, conditions: readonly Condition[]): readonly Measured[] {
  const [first, ...others] = conditions.map(({ key, value }) =>
    key === undefined ? [{ id: value }] : serversWith(context, key, value),
  );
  if (!first) {
    throw context.unsupported(
      "An alarm cannot watch every server of a project. Select some by id or by metering metadata.",
    );
  }
  const sets = others.map((servers) => new Set(servers.map(({ id }) => id)));
  return first.filter(({ id }) => sets.every((ids) => ids.has(id)));
}

export function ceilometerConditions(context: Context, matching: ValueMap, query: readonly QueryTerm[]): Condition[] {
  const matched = [...matching].map(([key, value]) => ({
    key: key.replace(/^(metadata\.)?((metering|user_metadata)\.)?/, ""),
    value: toText(value),
  }));
  const queried = query.map(({ field = "", op = "eq", value = "" }, index) => {
    const key = METADATA_FIELD.exec(known(field))?.[1];
    if (known(op) === "eq" && (key || /^resource(_id)?$/.test(field))) return { key, value };
    const message = `An alarm cannot select servers by "${field} ${op}". Use eq, on resource_id or metadata.user_metadata.<key>.`;
    throw context.unsupported(message, [...PATH, index]);
  });
  return [...matched, ...queried];
}

export function gnocchiConditions(context: Context, query: string): Condition[] {
  known(query);
  let filter: Value;
  try {
    filter = parseJson(query);
  } catch (error) {
    throw context.invalid("InvalidProperty", `query must be JSON. ${(error as Error).message}`, PATH);
  }
  return conditionsIn(context, filter);
}

function conditionsIn(context: Context, filter: Value): Condition[] {
  if (!isMap(filter)) {
    throw context.invalid("InvalidProperty", 'query must be like {"=": {"server_group": "…"}}.', PATH);
  }
  const refuse = (what: string): never => {
    const message = `An alarm cannot select servers by "${what}". Use "=" and "and", on server_group or id.`;
    throw context.unsupported(message, PATH);
  };
  return [...filter].flatMap(([operator, operand]) => {
    if (/^(and|∧)$/.test(operator) && isList(operand)) return operand.flatMap((one) => conditionsIn(context, one));
    if (!/^(==?|eq)$/.test(operator) || !isMap(operand)) return refuse(operator);
    return [...operand].flatMap(([field, value]): Condition[] => {
      // Only instances that exist are watched anyway.
      if (field === "ended_at" && value === null) return [];
      if (field !== "id" && field !== "server_group") return refuse(field);
      return [{ key: field === "id" ? undefined : field, value: toText(value) }];
    });
  });
}

export function requireInstances(context: Context, resourceType: string): void {
  if (resourceType === "instance" || isUnknown(resourceType)) return;
  throw context.unsupported(`An alarm can watch the resource type instance, not ${resourceType}.`, ["resource_type"]);
}
