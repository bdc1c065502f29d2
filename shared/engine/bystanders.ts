import type { ResourceDefinition } from "../template/blueprint.ts";
import { Problems } from "../template/diagnostics.ts";
import { beginResource } from "./begin-resource.ts";
import type { Frame } from "./frame.ts";
import type { Ledger } from "./ledger.ts";
import { replacingProperties } from "./property-changes.ts";
import { addVisit } from "./records.ts";
import type { Run } from "./run.ts";
import { tell } from "./standing.ts";
import type { ResourceRecord } from "./state.ts";
import { evaluateTarget } from "./target.ts";

/**
 * Gives a resource its turn while a group is being scaled. Nobody is watching, so no hook pauses what is there already,
 * and outside the group nothing in the cloud is replaced or repaired: that is left to the next update.
 */
export function beginWhileScaling(run: Run, frame: Frame, definition: ResourceDefinition, groupUid: string): void {
  const { ledger } = run;
  const current = ledger.current(frame.stackId, definition.name);
  const isBystander = current?.physicalId !== undefined && !isWithin(ledger, current, groupUid);
  if (isBystander && isLeftAlone(run, frame, definition, current)) {
    addVisit(ledger, current.uid, "revisit");
    ledger.visits.patch(current.uid, { state: "done", parts: current.parts });
    return;
  }
  const { uid } = beginResource(run, frame, definition);
  if (uid === current?.uid && current.physicalId !== undefined) ledger.visits.patch(uid, { hooks: undefined });
}

function isWithin(ledger: Ledger, record: ResourceRecord | undefined, groupUid: string): boolean {
  return (
    record !== undefined && (record.uid === groupUid || isWithin(ledger, ledger.ownerOf(record.stackId), groupUid))
  );
}

function isLeftAlone(run: Run, frame: Frame, definition: ResourceDefinition, current: ResourceRecord): boolean {
  const hasDrifted = current.action === "CHECK" && current.status === "FAILED" && !current.nestedStackId;
  if (current.unhealthy || hasDrifted) return true;
  const type = frame.types.get(definition.name);
  if (!type || type.cloudFree) return false;
  const target = evaluateTarget(run, frame, definition, type, new Problems());
  const replacing = target ? replacingProperties(type, current.properties, target.properties) : [];
  if (replacing.length === 0) return false;
  tell(run.ledger, current, `Left as it is: the change to ${replacing.join(", ")} replaces it at the next update.`);
  return true;
}
