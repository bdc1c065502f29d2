import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { EMPTY_MAP, isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { type PlacementGroup, placementGroupLookup } from "../ec2/lookups/placement-group.ts";
import { SERVER_GROUPS } from "./server-group.ts";

const PATH = ["scheduler_hints"];
const MOST_SPREAD = 7;

/** The name of the placement group that a server's hints ask for. `zone` is where the server goes. */
export async function placementGroupOf(
  context: Context,
  given: Value | undefined,
  zone: string,
): Promise<string | undefined> {
  if (isUnknown(given)) return UNKNOWN;
  const hints = readHints(context, given ?? null);
  for (const name of hints.keys()) {
    if (name === "group") continue;
    context.warn("Approximated", `EC2 picks the host, so the hint ${name} has no effect.`, [...PATH, name]);
  }
  const id = hints.get("group");
  if (!id) return undefined;
  if (typeof id !== "string") throw context.invalid("WrongType", "The hint group must be a server group's id.", PATH);
  const [own] = context.read(SERVER_GROUPS, id);
  const group = own ? own.placement : await context.lookup(placementGroupLookup, id, [...PATH, "group"]);
  if (group?.strategy === "spread") checkRoom(context, group, zone);
  return group?.name;
}

function checkRoom(context: Context, { name }: PlacementGroup, zone: string): void {
  const subject = `members of ${name} in ${zone}`;
  context.foresee(subject, context.physicalName);
  if (context.foreseen(subject).length <= MOST_SPREAD) return;
  const message = `On EC2 an anti-affinity group holds ${MOST_SPREAD} servers in a zone. Use soft-anti-affinity, or several groups.`;
  throw context.unsupported(message, [...PATH, "group"]);
}

/** Hints come as a map, as a list of maps in old templates, or as a string in IBM's. */
function readHints(context: Context, given: Value): ValueMap {
  if (given === null) return EMPTY_MAP;
  if (isMap(given)) return given;
  if (isList(given)) return new Map(given.flatMap((item) => [...readHints(context, item)]));
  if (isUnknown(given)) return new Map([["group", UNKNOWN]]);
  const hints = typeof given === "string" ? parseHints(given.trim()) : undefined;
  if (hints) return hints;
  throw context.invalid("WrongType", "scheduler_hints must be a map, a JSON object or key=value pairs.", PATH);
}

function parseHints(text: string): ValueMap | undefined {
  if (text.startsWith("{")) {
    try {
      return new Map(Object.entries<Value>(JSON.parse(text)));
    } catch {
      return undefined;
    }
  }
  const pairs = text.split(/[\s,]+/).filter(Boolean);
  if (!pairs.every((pair) => pair.includes("="))) return undefined;
  return new Map(pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]));
}
