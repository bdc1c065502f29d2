import { EMPTY_MAP, identical, toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { runAction } from "./actions.ts";
import { checkServer, findConfig, warnOfNeeds } from "./checks.ts";
import { inputValues, type Source } from "./derive.ts";
import { DEPLOYMENT_TYPES, type Deployment, STATUS_CODE } from "./job.ts";
import { receiveResult } from "./results.ts";
import { PLAIN, type Settings, SUBSTITUTION } from "./schema.ts";
import { awaitJobs, beginTurn, turnOf } from "./turns.ts";

const BEHAVIOUR = {
  attributes: {
    deploy_stdout: "The end of what the config printed.",
    deploy_stderr: "The end of what it printed as errors.",
    deploy_status_code: "Its exit code.",
  },
  cloudFree: true,
  // The outputs that its config declares.
  hasDynamicAttribute: () => true,
  deploy,
  beforeAction: runAction,
  onSignal: receiveResult,
};

export const softwareDeployment = defineResource({
  name: DEPLOYMENT_TYPES.plain,
  description: "Has a server run a config, and waits for the result. The config's outputs are its attributes too.",
  properties: PLAIN,
  ...BEHAVIOUR,
});

export const structuredDeployment = defineResource({
  name: DEPLOYMENT_TYPES.structured,
  description: "A SoftwareDeployment that puts the inputs' values where its config has get_input.",
  properties: { ...PLAIN, ...SUBSTITUTION },
  ...BEHAVIOUR,
});

async function deploy(context: Context, settings: Settings): Promise<Deployed> {
  checkServer(context, settings.server);
  const source = { settings, config: findConfig(context, settings.config) };
  warnOfNeeds(context, source);
  const earlier = context.remembered as Deployment | undefined;
  if (earlier && context.purpose === "revisit") return deployed(earlier);
  const turn = turnOf(context, settings);
  const begun = earlier?.turn === turn ? earlier : await begin(context, turn, source, earlier);
  const deployment = await awaitJobs(context, begun);
  if (deployment.failure) throw context.invalid("DeploymentFailed", deployment.failure);
  return deployed(deployment);
}

function begin(context: Context, turn: string, source: Source, earlier: Deployment | undefined): Promise<Deployment> {
  const fresh = { ...source, turn, jobs: [], outputs: EMPTY_MAP, isSecret: false };
  if (!earlier || context.purpose === "create")
    return beginTurn(context, { ...fresh, id: context.ownId }, [["CREATE", source]]);
  if (!isReplaced(earlier, source)) return beginTurn(context, { ...earlier, ...source, turn }, [["UPDATE", source]]);
  // The engine sees only properties, and cannot tell that this is a replacement until the id changes.
  return beginTurn(context, { ...fresh, id: turn }, [
    ["CREATE", source],
    ["DELETE", earlier],
  ]);
}

function isReplaced(before: Source, after: Source): boolean {
  const [old, now] = [inputValues(before), inputValues(after)];
  return after.config.inputs.some(
    ({ name, replace_on_change }) =>
      replace_on_change && old.has(name) && !identical(old.get(name) ?? null, now.get(name) ?? null),
  );
}

function deployed({ id, settings, outputs, isSecret }: Deployment): Deployed {
  const show = toValueMap({ id, server_id: settings.server, output_values: outputs });
  const attributes = new Map([["show", show], ...outputs]);
  return {
    id,
    attributes,
    secretAttributes: isSecret ? [...attributes.keys()].filter((name) => name !== STATUS_CODE) : [],
  };
}
