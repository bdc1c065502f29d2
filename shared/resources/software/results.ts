import { endWithout } from "../../hosts/masking.ts";
import { toText } from "../../template/text.ts";
import { EMPTY_MAP, isMap, isTruthy, kindOf, type Value, type ValueMap } from "../../template/value.ts";
import type { Arrival, Receipt } from "../signals.ts";
import {
  currentJob,
  type Deployment,
  JOB_KEY,
  type Job,
  SIGNAL_INPUT,
  STATUS_CODE,
  STREAMS,
  withOutcome,
} from "./job.ts";

const KEPT_CHARACTERS = 16 * 1024;
const QUOTED_CHARACTERS = 1000;

/** Takes the first result for the job that is awaited, and drops any other. */
export function receiveResult({ body, self, busy, remember, invalid }: Arrival): Receipt {
  const result = body ?? EMPTY_MAP;
  if (!isMap(result)) throw invalid(`A deployment's result must be a JSON object, not ${kindOf(result)}.`);
  const deployment = self.remembered as Deployment | undefined;
  const job = deployment && currentJob(deployment);
  if (!job || job.outcome || !busy || (result.get(JOB_KEY) ?? job.id) !== job.id) return {};
  const values = valuesOf(job, result);
  remember(self, withOutcome(deployment, job, { values, failure: failureOf(job, values) }));
  return {
    keep: { id: "last answered", value: job.id },
    event: `Signal: the server has run its ${job.action} config.`,
  };
}

/** Only the end of each stream is kept, since a stack's whole state is read for every request. */
export function withShortStreams(result: ValueMap): ValueMap {
  const end = (value: Value): Value => (typeof value === "string" ? value.slice(-KEPT_CHARACTERS) : value);
  return new Map([...result].map(([name, value]) => [name, STREAMS.includes(name) ? end(value) : value]));
}

function valuesOf({ config }: Job, result: ValueMap): ValueMap {
  const given = config.outputs.map(({ name }) => name).filter((name) => result.has(name));
  return withShortStreams(new Map([...given, ...STREAMS, STATUS_CODE].map((name) => [name, result.get(name) ?? null])));
}

function failureOf({ action, config }: Job, values: ValueMap): string | undefined {
  // The engine masks the token too, but only after the cut has had its chance to split it.
  const url = config.inputs.find((input) => input.get("name") === SIGNAL_INPUT)?.get("value");
  const secrets = [...(config.secrets ?? []), toText(url ?? "")];
  const quote = (name: string): string => endWithout(secrets, toText(values.get(name) ?? ""), QUOTED_CHARACTERS);
  const code = values.get(STATUS_CODE) ?? null;
  const faults = [
    ...(isTruthy(code) && toText(code) !== "0" ? [`exited with code ${quote(STATUS_CODE)}`] : []),
    ...config.outputs
      .filter(({ name, error_output }) => error_output && values.has(name))
      .map(({ name }) => `set the error output ${name} to "${quote(name)}"`),
  ];
  if (faults.length === 0) return undefined;
  const stderr = quote("deploy_stderr");
  return `Its ${action} config ${faults.join(" and ")}.${stderr && ` The end of stderr: ${stderr}`}`;
}
