import type { Topic } from "../resources/context.ts";
import { TemplateError } from "../template/diagnostics.ts";
import { UNKNOWN } from "../template/unknown.ts";
import { isMap, type Value } from "../template/value.ts";
import type { Announcer, Frame } from "./frame.ts";
import type { Run } from "./run.ts";
import { evaluateIn } from "./scope.ts";

/**
 * Whether the notes under a key are all in. They are not if a resource of this stack, or of one around it, announces
 * the key and is not finished (`coming`), or could not be rehearsed (`undecided`).
 */
export function outlook(
  run: Run,
  frame: Frame,
  asker: string,
  topic: Topic<unknown>,
  key: string,
): "complete" | "coming" | "undecided" {
  const { ledger } = run;
  for (const announcer of frame.announcers.get(topic.name) ?? []) {
    const { name } = announcer.definition;
    const record = ledger.current(frame.stackId, name);
    const visit = ledger.visits.get(record?.uid);
    const isUndecided = record !== undefined && run.rehearsal?.undecided.has(record.uid) === true;
    if ((visit?.state === "done" && !isUndecided) || !mayAnnounce(run, frame, announcer, key)) continue;
    if (!dependsOn(frame, name, asker)) return isUndecided ? "undecided" : "coming";
  }
  const owner = ledger.ownerOf(frame.stackId);
  return frame.parent && owner ? outlook(run, frame.parent, owner.name, topic, key) : "complete";
}

function mayAnnounce(run: Run, frame: Frame, announcer: Announcer, key: string): boolean {
  try {
    const value = announcedValue(run, frame, announcer);
    // An attribute that is not known yet could be anything. The id of an unfinished resource cannot be this key.
    return value === key || value === UNKNOWN;
  } catch (error) {
    if (error instanceof TemplateError) return false;
    throw error;
  }
}

function announcedValue(run: Run, frame: Frame, { definition, type, property }: Announcer): Value {
  const names = [property, type.properties[property]?.alias ?? property];
  const { properties } = definition;
  if (properties.kind === "map") {
    const [expression] = names.flatMap((name) => properties.entries.get(name) ?? []);
    return expression ? evaluateIn(run, frame, expression).value : null;
  }
  const { value } = evaluateIn(run, frame, properties);
  return isMap(value) ? (names.map((name) => value.get(name)).find(Boolean) ?? null) : value;
}

/** Waiting for something that waits for the asker would wait for ever. */
function dependsOn({ blueprint }: Frame, from: string, to: string): boolean {
  const reached = new Set([from]);
  for (const name of reached) for (const next of blueprint.resources.get(name)?.dependsOn ?? []) reached.add(next);
  return reached.has(to);
}
