import type { Context } from "../context.ts";
import type { Lookup } from "../lookup.ts";
import { runsOn } from "./derive.ts";
import { currentJob, type Deployment } from "./job.ts";
import type { Action } from "./schema.ts";
import { awaitJobs, beginTurn, turnOf } from "./turns.ts";

const DELETE_PATIENCE_MS = 10 * 60 * 1000;

/** The argument is an instance's id and an operation's, since a delete keeps the answers of earlier operations. */
const runningLookup: Lookup<boolean> = {
  name: "server is running",
  async ask(argument, { cloud }) {
    const [id = ""] = argument.split(" ");
    return ["pending", "running"].includes((await cloud.describe("instance", id))?.State?.Name ?? "");
  },
  assume: () => true,
};

/** Runs the config before a delete or a suspend, or after its server has resumed. */
export async function runAction(context: Context): Promise<void> {
  const action = context.purpose.toUpperCase() as Action;
  const earlier = context.remembered as Deployment | undefined;
  if (!earlier || !runsOn(earlier, action)) return;
  const turn = turnOf(context, earlier.settings);
  const skip = (why: string): void => context.tellOnce(turn, [`Going on without its ${action} config. ${why}`]);
  const obstacle = earlier.turn === turn ? undefined : await obstacleTo(context, earlier, action);
  if (obstacle) return skip(obstacle);
  const begun = earlier.turn === turn ? earlier : await beginTurn(context, { ...earlier, turn }, [[action, earlier]]);
  const { failure, ...ended } = await awaitJobs(context, begun, action === "DELETE" ? DELETE_PATIENCE_MS : undefined);
  if (!failure) return;
  if (action !== "DELETE") throw context.invalid("DeploymentFailed", failure);
  if (ended.deleteHasFailed || currentJob(ended)?.outcome?.unanswered) return skip(failure);
  context.remember({ ...ended, deleteHasFailed: true } satisfies Deployment);
  throw context.invalid("DeploymentFailed", `The next attempt runs it again, and goes on whatever happens. ${failure}`);
}

/** Why the server is not to be waited for. */
async function obstacleTo(context: Context, deployment: Deployment, action: Action): Promise<string | undefined> {
  const { server } = deployment.settings;
  if (action === "RESUME") return undefined;
  if (!(await context.lookup(runningLookup, `${server} ${context.operationId}`))) return `${server} is not running.`;
  const last = currentJob(deployment);
  const isSilent = last?.outcome?.unanswered || (last?.action === "DELETE" && !last.outcome);
  return action === "DELETE" && isSilent ? `${server} never reported on its ${last?.action} config.` : undefined;
}
