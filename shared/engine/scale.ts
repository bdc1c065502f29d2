import type { Resize } from "../resources/signals.ts";
import { Refusal } from "../template/diagnostics.ts";
import { beginOperation } from "./begin-operation.ts";
import { describeChanges } from "./changes.ts";
import { commit, launch } from "./commit.ts";
import { membersOf } from "./group-view.ts";
import { Ledger } from "./ledger.ts";
import { OperationError } from "./operation-error.ts";
import type { Ports } from "./ports.ts";
import { rehearse } from "./rehearse.ts";
import { presentable, tell } from "./standing.ts";
import type { Operation, ResourceRecord } from "./state.ts";

/**
 * Begins an update that resizes a group, or records why not. A signal that asks for nothing, or comes in the cooldown,
 * is no fault of the sender's; any other that is not carried out is refused. False if another writer came first.
 */
export async function scaleGroup(
  ports: Ports,
  ledger: Ledger,
  policy: ResourceRecord,
  { group: { uid }, cause, sizeFrom, coolsAt, cooldownSeconds }: Resize,
): Promise<boolean> {
  const group = ledger.resources.require(uid);
  const say = (text: string): void => tell(ledger, policy, presentable(ledger, policy, `${cause}. ${text}`));
  const decline = async (why: string, refusal?: OperationError["type"]): Promise<boolean> => {
    const text = `The group "${group.name}" was not scaled: ${why}`;
    say(text);
    if (!(await commit(ports, ledger))) return false;
    if (refusal) throw new OperationError(refusal, presentable(ledger, policy, text));
    return true;
  };

  const running = ledger.root.operation?.action;
  if (running) return decline(`the stack has an action (${running}) in progress.`, "ActionInProgress");
  const obstacle = obstacleTo(ledger, group);
  if (obstacle) return decline(obstacle, "NotSupported");
  const members = membersOf(ledger, group.nestedStackId);
  const current = members.filter(({ status }) => status !== "FAILED").length;
  const size = sizeFrom(current);
  if (size === current && members.length === current && group.status !== "FAILED")
    return decline(`within its bounds, the policy leaves its size at ${size}.`);
  if (ledger.now < coolsAt) return decline(`it is cooling down until ${new Date(coolsAt).toISOString()}.`);

  const scaling = { groupUid: uid, size, cooldownSeconds };
  const fault = await rehearseScaling(ports, ledger, scaling);
  if (fault) return decline(fault, "NotSupported");
  say(`Scaling the group "${group.name}" from ${current} to ${size}.`);
  beginScaling(ledger, scaling);
  return Boolean(await launch(ports, ledger));
}

type Scaling = NonNullable<Operation["scaling"]>;

function obstacleTo(ledger: Ledger, group: ResourceRecord): string | undefined {
  const { suspended, deployment, lastGoodDeployment } = ledger.root;
  const { action, status } = ledger.rootStack;
  const hasFailed = (...actions: string[]): boolean => status === "FAILED" && actions.includes(action);
  if (suspended || hasFailed("SUSPEND", "RESUME")) return "the stack is suspended. Resume it first.";
  if (deployment !== lastGoodDeployment || group.retired || hasFailed("DELETE", "ROLLBACK", "RESTORE"))
    return "the stack's last change did not complete. Update it first.";
  for (let one: ResourceRecord | undefined = group; one; one = ledger.ownerOf(one.stackId))
    if (one.unhealthy) return `"${one.name}" is marked unhealthy. Update the stack first.`;
  return undefined;
}

/** Names keep the meanings that they had, so that new members are like the others. */
function beginScaling(ledger: Ledger, scaling: Scaling): void {
  const lookups = [...ledger.lookups.rows];
  beginOperation(ledger, "UPDATE", "deploy");
  for (const [key, lookup] of lookups) ledger.lookups.put(key, lookup);
  ledger.patchOperation({ scaling });
}

/** What stands in the way, if anything. It works on a ledger of its own, so a refusal leaves no trace but its event. */
async function rehearseScaling(ports: Ports, ledger: Ledger, scaling: Scaling): Promise<string | undefined> {
  const trial = new Ledger(ledger.base, ledger.root, ledger.now);
  beginScaling(trial, scaling);
  const { bundle, profile } = await ports.deployments.get(ledger.root.id, ledger.root.deployment);
  const { rehearsal, outcome } = await rehearse(trial, { bundle, profile, ports });
  if (rehearsal.problems.blocksDeployment) return new Refusal(rehearsal.problems.all).message;
  const inside = ledger.pathOf(ledger.resources.require(scaling.groupUid));
  const harmed = describeChanges(trial, outcome, rehearsal).find(
    ({ kind, path, dataLost }) =>
      dataLost.length > 0 && kind !== "deleted" && !inside.every((name, index) => path[index] === name),
  );
  return harmed && `"${harmed.path.join("/")}" would lose ${harmed.dataLost.join(" and ")}.`;
}
