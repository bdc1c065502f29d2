import { stringifyJson } from "../../../template/json.ts";
import { holdsUnknown, UNKNOWN } from "../../../template/unknown.ts";
import { isTruthy, toValueMap } from "../../../template/value.ts";
import { writeSecret } from "../keys/secret.ts";
import type { Plugin, Turn } from "../task.ts";
import { asksToInstall, checkUninstall, isAttaching, redeploy, redeployPart } from "./attach.ts";
import { childPart } from "./child.ts";
import { Config } from "./config.ts";
import { deployChild } from "./deploy.ts";
import { holdPart, holdStack } from "./other-stack.ts";
import { capabilities, mappedOutputs, nodeInstances } from "./results.ts";

const PROXY = "cloudify_deployment_proxy.tasks";
const COMPONENT = "cloudify_types.component";
const SHARED = "cloudify_types.shared_resource";
const INSTANCE_PROXY = "NodeInstanceProxy";

// A stack cannot exist without being installed, so `start` does the work of all three of a manager's steps.
export const proxies: Plugin = {
  tasks: [
    { names: [`${PROXY}.upload_blueprint`, `${COMPONENT}.upload_blueprint`], run: describeBlueprint },
    { names: [`${PROXY}.create_deployment`, `${COMPONENT}.create`], run: writeSecrets },
    { names: [`${PROXY}.execute_start`], run: startProxy, check: checkUninstall },
    { names: [`${COMPONENT}.execute_start`], run: startComponent, check: checkUninstall },
    { names: [`${SHARED}.connect_deployment`], run: connect },
    { names: [`${SHARED}.execute_workflow`], run: runOnShared, check: checkUninstall },
    { names: [`${PROXY}.delete_deployment`, `${COMPONENT}.delete`, `${SHARED}.disconnect_deployment`], run: forget },
  ],
  parts: [childPart, holdPart, redeployPart],
};

function describeBlueprint(turn: Turn): void {
  const config = new Config(turn);
  config.checkManagerSettings();
  const blueprint = {
    id: config.text("blueprint", "id") ?? turn.self.id,
    blueprint_archive: config.text("blueprint", "blueprint_archive") ?? "",
    application_file_name: config.text("blueprint", "main_file_name") ?? "blueprint.yaml",
  };
  turn.self.set("blueprint", toValueMap(blueprint));
}

async function writeSecrets(turn: Turn): Promise<void> {
  const config = new Config(turn);
  await turn.context.each([...config.map("secrets")], ([name, given]) => {
    const value = typeof given === "string" ? given : holdsUnknown(given) ? UNKNOWN : stringifyJson(given);
    return writeSecret(turn.context, turn.self.id, { name, value, yields: "to the same" });
  });
  turn.self.set("deployment", toValueMap({ id: config.stackName }));
}

async function startProxy(turn: Turn): Promise<void> {
  const config = new Config(turn);
  const id = await start(turn, config);
  if (id === undefined) return;
  const { self } = turn;
  self.set("executions", toValueMap({ workflow_id: turn.inputs.get("workflow_id") }));
  if (self.types.some((type) => type.endsWith(`.${INSTANCE_PROXY}`))) {
    const { value, secret } = await nodeInstances(turn, config, id);
    self.set("deployment", toValueMap({ id }));
    self.set(INSTANCE_PROXY, value, { secret });
  } else {
    const { value: outputs, secret } = await mappedOutputs(turn, config, id);
    self.set("deployment", toValueMap({ id, outputs }), { secret });
  }
}

async function startComponent(turn: Turn): Promise<void> {
  const id = await start(turn, new Config(turn));
  if (id !== undefined) await showCapabilities(turn, id);
}

/** The name of the stack, once it is deployed. Undefined when the node is on its way out. */
async function start(turn: Turn, config: Config): Promise<string | undefined> {
  if (!asksToInstall(turn)) return undefined;
  if (!(await isAttaching(turn, config))) return deployChild(turn, config);
  const name = config.stackName;
  if (config.flag("reexecute")) {
    const message = `reexecute deploys the stack "${name}" again now, but does not uninstall it with this node, which did not make it.`;
    turn.context.warn("Approximated", message);
    await redeploy(turn, name);
  } else await holdStack(turn.context, name);
  return name;
}

async function connect(turn: Turn): Promise<void> {
  const config = new Config(turn);
  config.checkManagerSettings();
  await holdStack(turn.context, config.stackName);
  await showCapabilities(turn, config.stackName);
}

async function runOnShared(turn: Turn): Promise<void> {
  if (!asksToInstall(turn)) return;
  const parameters = turn.inputs.get("parameters") ?? null;
  if (isTruthy(parameters)) turn.context.warn("Ignored", "parameters are not used: Hearth's install takes none.");
  await redeploy(turn, new Config(turn).stackName);
}

async function showCapabilities(turn: Turn, id: string): Promise<void> {
  const { value, secret } = await capabilities(turn, id);
  turn.self.set("deployment", toValueMap({ id }));
  turn.self.set("capabilities", value, { secret });
}

/** The engine then deletes the node's parts: the child, the secrets and the holds. */
function forget({ self }: Turn): void {
  for (const key of ["blueprint", "deployment", "executions", "capabilities", INSTANCE_PROXY]) self.set(key, undefined);
}
