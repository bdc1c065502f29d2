import type { ResourceRecord } from "../../../shared/engine/state.ts";
import type { Config } from "../../../shared/resources/software/config.ts";
import { type Deployment, type Job, SIGNAL_INPUT, STATUS_CODE } from "../../../shared/resources/software/job.ts";
import { holdsSecret, MASK, maskEntries } from "../../../shared/template/mask.ts";
import { EMPTY_MAP, isMap, toValueMap, type ValueMap } from "../../../shared/template/value.ts";
import { timeText, type View } from "./common.ts";

/** A config resource, or a job. */
export interface StoredConfig {
  readonly id: string;
  readonly createdAt: number;
  readonly config: Config | Job["config"];
}

export interface StoredDeployment {
  readonly record: ResourceRecord;
  readonly deployment: Deployment;
  readonly job: Job;
}

export function configSummary({ id, createdAt, config: { name, group } }: StoredConfig): View {
  return { id, name, group, creation_time: timeText(createdAt) };
}

/** Nothing is masked: this is for the server that runs it. */
export function configForGuest(stored: StoredConfig): View {
  const { config, inputs, outputs, options } = stored.config;
  return { ...configSummary(stored), config, inputs, outputs, options };
}

export function configDetail(stored: StoredConfig): View {
  const { secrets } = stored.config;
  const hide = (input: ValueMap): ValueMap =>
    secrets || input.get("name") === SIGNAL_INPUT ? maskEntries(input, ["value", "default"]) : input;
  const inputs = stored.config.inputs.map((input) => hide(isMap(input) ? input : toValueMap(input)));
  // A structured config may have had the signal's URL put into it.
  const signal = stored.config.inputs.find((input) => isMap(input) && input.get("name") === SIGNAL_INPUT);
  const urls = isMap(signal) ? [String(signal.get("value"))] : [];
  const isSecret = secrets || holdsSecret(stored.config.config, urls);
  return { ...configForGuest(stored), inputs, ...(isSecret && { config: MASK, options: EMPTY_MAP }) };
}

export function deploymentView({ record, deployment, job }: StoredDeployment): View {
  const { input_values: inputs, server } = deployment.settings;
  const outputs = job.outcome && new Map([...deployment.outputs, ...job.outcome.values]);
  const hidden = [...(outputs ?? [])].flatMap(([name, value]) =>
    name !== STATUS_CODE && (deployment.isSecret || holdsSecret(value, record.concealed ?? [])) ? name : [],
  );
  const hasSucceeded = job.outcome && !job.outcome.failure;
  return {
    id: deployment.id,
    server_id: server,
    config_id: job.id,
    action: job.action,
    status: hasSucceeded ? "COMPLETE" : record.status,
    status_reason: record.reason,
    input_values: maskEntries(inputs, record.secretProperties.includes("input_values") ? [...inputs.keys()] : []),
    output_values: outputs ? maskEntries(outputs, hidden) : null,
    creation_time: timeText(record.createdAt),
    updated_time: timeText(job.createdAt),
  };
}
