import { isUnknown } from "../../../template/unknown.ts";
import { done, type PartKind } from "../../part.ts";
import type { Turn } from "../task.ts";
import { stackClaim } from "./child.ts";
import type { Config } from "./config.ts";
import { CHANGING, holdStack, readStack } from "./other-stack.ts";

/** One run of another stack's install. It is a record of something that happened. */
export const redeployPart: PartKind<{ readonly name: string }> = {
  name: "stack.redeploy",
  label: "run of a stack's install",
  canUpdate: () => false,
  assume: (_spec, later) => ({ id: later("id") }),
  create: async ({ token }) => token,
  find: async ({ token }) => [token],
  async converge({ stacks, token, spec }, id) {
    const progress = await stacks.redeploy(token, spec.name);
    return progress.state === "done" ? done({ id }) : progress;
  },
  delete: async () => done(),
  observe: async () => done([]),
};

/** Whether the node uses a stack that it did not make: an external one, or one whose name was taken already. */
export async function isAttaching({ context }: Turn, config: Config): Promise<boolean> {
  const name = config.stackName;
  if (config.flag("deployment", "external_resource")) return true;
  if (config.flag("deployment", "auto_inc_suffix") || context.isClaimed(stackClaim(name))) return false;
  if (!(await readStack(context, name, "id", ({ id }) => id))) return false;
  const message = `The stack "${name}" exists already, so it is used as it is, and will not be deleted with this node.`;
  context.warn("ReusedStack", message);
  context.tellOnce(`reused ${name}`, [message]);
  return true;
}

export async function redeploy({ context, key }: Turn, name: string): Promise<void> {
  await holdStack(context, name);
  if (isUnknown(context.ensure(redeployPart, key, { name }, { once: true }).id)) context.foresee(CHANGING, name);
}

/** Says whether a workflow is the install, or its repeat. The uninstall happens when the node's parts are deleted. */
export function asksToInstall({ context, inputs, workflow: running, key }: Turn): boolean {
  const workflow = inputs.get("workflow_id") ?? "install";
  if (running !== "uninstall" && (workflow === "install" || workflow === "update")) return true;
  if (running === "uninstall" && workflow === "uninstall") return false;
  const message = `The workflow "${workflow}" cannot be run on another stack here. Hearth installs one with this node, and uninstalls it with this node if the node made it.`;
  if (running !== "uninstall") throw context.unsupported(message);
  context.warn("Ignored", message);
  context.tellOnce(key, [message]);
  return false;
}
