import type { ValueMap } from "../../template/value.ts";
import type { Config } from "./config.ts";
import type { Action, Settings } from "./schema.ts";

// Everything here is stored.

export const DEPLOYMENT_TYPES = { plain: "OS::Heat::SoftwareDeployment", structured: "OS::Heat::StructuredDeployment" };

/** The key under which a result names the job that it is for. One that names none is for the current job. */
export const JOB_KEY = "deploy_config_id";
export const SIGNAL_INPUT = "deploy_signal_id";
export const STATUS_CODE = "deploy_status_code";
export const STREAMS = ["deploy_stdout", "deploy_stderr"];
export const COLLECTOR_KEY = "os-collect-config";

/** What a server remembers. One that has an instance and remembers nothing was launched without an agent. */
export interface AgentMemory {
  /** The settings of os-collect-config. Hearth's poller reads the same. */
  readonly collector: ValueMap;
}

/** One run of a config on a server. Heat calls it a derived config. */
export interface Job {
  readonly id: string;
  /** The turn of its deployment that asked for it. */
  readonly turn: string;
  readonly action: Action;
  readonly createdAt: number;
  /** With every input filled in. */
  readonly config: Omit<Config, "inputs"> & { readonly inputs: readonly ValueMap[] };
  readonly outcome?: Outcome;
}

export interface Outcome {
  readonly values: ValueMap;
  /** Already masked. */
  readonly failure?: string;
  readonly unanswered?: boolean;
}

/** What a deployment remembers. By the time that it is deleted, its config may be gone. */
export interface Deployment {
  readonly id: string;
  readonly turn: string;
  readonly settings: Settings;
  readonly config: Config;
  /** Those of the last turn that had any, in order. */
  readonly jobs: readonly Job[];
  /** What creates and updates have given back. */
  readonly outputs: ValueMap;
  /** Whether a secret may have gone into them. */
  readonly isSecret: boolean;
  readonly deleteHasFailed?: boolean;
}

/** The one that the server is shown. */
export function currentJob({ jobs }: Deployment): Job | undefined {
  return jobs.find(({ outcome }) => !outcome || outcome.failure) ?? jobs[0];
}

export function withOutcome(deployment: Deployment, job: Job, outcome: Outcome): Deployment {
  const jobs = deployment.jobs.map((one) => (one.id === job.id ? { ...one, outcome } : one));
  const counts = job.action === "CREATE" || job.action === "UPDATE";
  return { ...deployment, jobs, ...(counts && { outputs: new Map([...deployment.outputs, ...outcome.values]) }) };
}
