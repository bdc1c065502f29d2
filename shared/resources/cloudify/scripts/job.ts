import type { Connection, JobFacts, JobSpec } from "../../../hosts/job.ts";
import { jobPart } from "../../../hosts/parts.ts";
import { parseJson, stringifyJson } from "../../../template/json.ts";
import { isUnknown } from "../../../template/unknown.ts";
import { asMap, isList, type Value } from "../../../template/value.ts";
import { machineOf } from "../connection.ts";
import { labelOf } from "../node-schema.ts";
import { Recoverable, type Turn } from "../task.ts";
import { templateContext } from "../template-context.ts";

/** What to run, as against where and for whom. */
export type Work = Pick<JobSpec, "script" | "files"> &
  Partial<Pick<JobSpec, "environment" | "args" | "cwd" | "commandPrefix" | "useSudo" | "warnOnly" | "hidesOutput">>;

const PLAIN = {
  environment: [],
  args: [],
  cwd: undefined,
  commandPrefix: undefined,
  useSudo: false,
  warnOnly: false,
  hidesOutput: false,
  outputs: [],
};

/** Runs a script once. As in Cloudify, one that fails is tried again, unless it aborts or its exit code is `fatal`. */
export function runJob(turn: Turn, connection: Connection, work: Work, fatal: readonly number[] = []): void {
  const { context, self, relation, host, key, timeoutSeconds } = turn;
  const spec: JobSpec = {
    ...PLAIN,
    ...work,
    dialect: "cloudify",
    connection,
    label: labelOf(turn.operation),
    context: stringifyJson(new Map(templateContext(turn)).set("execution_id", context.operationId)),
    secrets: context.secrets,
    timeoutSeconds,
  };
  // A host must outlive the record of what ran on it.
  const facts = context.ensure(jobPart, key, spec, { once: true, needs: [machineOf(host) ?? []].flat() });
  if (isUnknown(facts.id)) {
    for (const instance of relation ? [relation.source, relation.target] : [self]) instance.markPending();
    return;
  }
  takeWrites(turn, facts);
  const { id, log, failure } = facts;
  context.tellOnce(id, [
    ...log.map((line) => `${spec.label}: ${line}`),
    ...(failure ? [] : [`${spec.label} finished`]),
  ]);
  if (!failure) return;
  if (failure.kind === "timeout") throw turn.timedOut();
  if (failure.kind === "retry") throw new Recoverable(failure.message, failure.afterSeconds);
  if (failure.kind === "exit" && !fatal.includes(failure.code)) throw new Recoverable(failure.message);
  throw context.invalid("OperationFailed", failure.message);
}

function takeWrites({ self, relation }: Turn, { writes }: JobFacts): void {
  for (const { entity, path, json } of writes) {
    const instance = ((entity === "source" || entity === "target") && relation?.[entity]) || self;
    const [key = "", ...rest] = path;
    instance.set(key, replaced(instance.runtime.get(key) ?? null, rest, parseJson(json)));
  }
}

function replaced(whole: Value, [step, ...rest]: readonly string[], value: Value): Value {
  if (step === undefined) return value;
  if (isList(whole)) return whole.map((item, index) => (String(index) === step ? replaced(item, rest, value) : item));
  return new Map(asMap(whole)).set(step, replaced(asMap(whole).get(step) ?? null, rest, value));
}
