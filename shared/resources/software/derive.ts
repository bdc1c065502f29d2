import { didYouMean } from "../../template/diagnostics.ts";
import { isList, isMap, toValueMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import type { Config } from "./config.ts";
import { type Job, SIGNAL_INPUT } from "./job.ts";
import type { Action, Settings } from "./schema.ts";

export interface Source {
  readonly settings: Settings;
  readonly config: Config;
}

export function runsOn({ settings, config }: Source, action: Action): boolean {
  return config.tools ? config.tools.has(action) : settings.actions.includes(action);
}

/** The author's inputs: those that the config declares, and then any others. */
export function inputValues({ settings, config }: Source): ValueMap {
  return new Map([...config.inputs.map((one) => [one.name, one.default ?? null] as const), ...settings.input_values]);
}

/** The config as its server is to get it for one action. */
export async function deriveConfig(
  context: Context,
  source: Source,
  action: Action,
  jobId: string,
): Promise<Job["config"]> {
  const { settings, config } = source;
  const values = new Map([...inputValues(source), ...(await ownInputs(context, settings, action, jobId))]);
  const declared = new Map(config.inputs.map((input) => [input.name, input]));
  const secrets = [config.secrets, context.secretSources].filter((texts) => texts !== undefined);
  return {
    ...config,
    name: settings.name || config.name || context.physicalName,
    config:
      settings.input_key === undefined
        ? config.config
        : substitute(context, settings, values, config.config || new Map()),
    inputs: [...values].map(([name, value]) => {
      const { type = "String", description = "" } = declared.get(name) ?? {};
      return toValueMap({ name, type, description, value });
    }),
    secrets: secrets.length > 0 ? secrets.flat() : undefined,
  };
}

/** heat-config-notify reports to `deploy_signal_id` whatever the transport, and asks Keystone only if told where. */
async function ownInputs(context: Context, settings: Settings, action: Action, jobId: string): Promise<ValueMap> {
  const { server, signal_transport: transport } = settings;
  return toValueMap({
    deploy_server_id: server,
    deploy_action: action,
    deploy_stack_id: `${context.stackName}/${context.stackId}`,
    deploy_resource_name: context.name,
    deploy_signal_transport: transport,
    ...(transport !== "NO_SIGNAL" && {
      [SIGNAL_INPUT]: `${(await context.guestAccess()).baseUrl}/results/${jobId}`,
      deploy_signal_verb: transport === "TEMP_URL_SIGNAL" ? "PUT" : "POST",
    }),
  });
}

function substitute(context: Context, settings: Settings, inputs: ValueMap, value: Value): Value {
  const inside = (item: Value): Value => substitute(context, settings, inputs, item);
  if (isList(value)) return value.map(inside);
  if (!isMap(value)) return value;
  const name = value.size === 1 ? value.get(settings.input_key ?? "") : undefined;
  if (typeof name !== "string") return new Map([...value].map(([key, item]) => [key, inside(item)]));
  if (inputs.has(name) || settings.input_values_validate !== "STRICT") return inputs.get(name) ?? null;
  const message = `Its config asks for the input "${name}", which has no value.${didYouMean(name, inputs.keys())}`;
  throw context.invalid("MissingProperty", message, ["input_values"]);
}
