import { holdsSecret } from "../../../template/mask.ts";
import { holdsUnknown, isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import {
  asMap,
  EMPTY_MAP,
  equals,
  isList,
  isMap,
  isTruthy,
  type Value,
  type ValueMap,
} from "../../../template/value.ts";
import type { Relation, Task, Turn } from "../task.ts";
import { PARAMS } from "./loader.ts";

const RELATIONSHIP = "cloudify.relationships.load_from_config";
const LIST = "params_list";
const OLD = "old_params";
const DIFF = "diff_params";

/** Gives a node its share of a loader's parameters, and asks for its `update` when that share has changed. */
export const loadFromConfig: Task = {
  names: ["cloudify_configuration.tasks.load_configuration_to_runtime_properties"],
  run(turn) {
    const { context, relation, earlier } = turn;
    if (!relation)
      throw context.invalid("InvalidOperation", "Only a relationship's operation can load from a configuration.");
    if (isOverridden(turn, relation)) return;
    const share = shareOf(turn, relation);
    const held = earlier?.runtime.get(PARAMS);
    const before = isMap(held) ? held : EMPTY_MAP;
    // A key that a script has added to `params` is not a parameter that has since been taken away.
    const names = new Set([...(share?.keys() ?? []), ...(earlier ? namesOf(earlier.properties) : [])]);
    const diff = [...names].filter((name) => !equals(share?.get(name) ?? null, before.get(name) ?? null));
    const changed = !share || diff.length > 0;
    if (earlier && changed) turn.requestUpdate(context.operationId);
    if (!share) return relation.source.set(PARAMS, UNKNOWN);
    // A secret lives on in old_params after the stack has been given another.
    context.conceal(turn.secrets.filter((secret) => holdsSecret(share, [secret])));
    // Until the share changes again, these two go on describing its last change.
    const keeps = !changed && before.has(DIFF);
    const params = new Map(share)
      .set(OLD, keeps ? (before.get(OLD) ?? null) : new Map(before).set(OLD, EMPTY_MAP))
      .set(DIFF, keeps ? (before.get(DIFF) ?? null) : holdsUnknown(share) ? UNKNOWN : diff);
    relation.source.set(PARAMS, params);
  },
};

/** Each load replaces the one before, so only the last counts. The others would look like changes every time. */
function isOverridden({ relations, context }: Turn, { target }: Relation): boolean {
  const last = relations.findLast(({ types }) => types.includes(RELATIONSHIP))?.target ?? target;
  if (last.node !== target.node) {
    context.warn(
      "RelationshipIgnored",
      `Its parameters come from "${last.node}", its last load_from_config, and none from "${target.node}".`,
    );
  }
  return last.id !== target.id;
}

/** The loader's parameters that the node lists, under those that it sets itself. Undefined if that is not yet known. */
function shareOf({ context, inputs }: Turn, { source, target }: Relation): ValueMap | undefined {
  const loaded = [inputs.get("source_config") ?? null, target.runtime.get(PARAMS) ?? null].find(isTruthy) ?? EMPTY_MAP;
  const listed = source.properties.get(LIST) ?? null;
  const own = source.properties.get(PARAMS) ?? EMPTY_MAP;
  if (!isList(listed) && !isMap(listed) && !isUnknown(listed)) {
    throw context.invalid(
      "MissingProperty",
      `To load from "${target.node}" it needs a property ${LIST}, with the names of its parameters.`,
    );
  }
  if (isUnknown(loaded) || isUnknown(own) || holdsUnknown(listed)) return undefined;
  if (!isMap(own)) throw context.invalid("InvalidProperty", `Its property ${PARAMS} must be a map.`);
  if (!isMap(loaded)) throw context.invalid("InvalidProperty", "The input source_config must be a map.");
  const wanted = new Set(keysOf(listed));
  return new Map([...[...loaded].filter(([name]) => wanted.has(name)), ...own]);
}

function namesOf(properties: ValueMap): string[] {
  return [LIST, PARAMS].flatMap((name) => keysOf(properties.get(name) ?? null));
}

function keysOf(value: Value): string[] {
  return isList(value) ? value.map(String) : [...asMap(value).keys()];
}
