import { createHash } from "node:crypto";
import type { StackRecord } from "../engine/state.ts";
import type { Diagnostic } from "../template/diagnostics.ts";
import { stringifyJson } from "../template/json.ts";
import { MASK } from "../template/mask.ts";
import type { Plain } from "../template/value.ts";
import { RESULTS, type Upload, type UploadPorts, type UploadStatus } from "./ports.ts";

/** With its prefix and ending, a longer key might fit neither S3 nor a file system. */
const LONGEST_KEY_BYTES = 240;

export interface Result {
  readonly status: UploadStatus;
  readonly reason: string;
  readonly stack?: StackRecord;
  readonly diagnostics?: readonly Diagnostic[];
}

export function writeResult(ports: UploadPorts, { key, version }: Upload, result: Result): Promise<void> {
  const { status, reason, stack, diagnostics = [] } = result;
  const body = {
    key,
    version_id: version,
    status,
    reason,
    time: new Date(ports.now()).toISOString(),
    stack: stack ? { id: stack.id, name: stack.name, status: `${stack.action}_${stack.status}` } : null,
    ...outputsOf(status === "IN_PROGRESS" ? [] : (stack?.outputs ?? [])),
    diagnostics: diagnostics.map((diagnostic) => ({ ...diagnostic })),
  };
  const name = Buffer.byteLength(key) > LONGEST_KEY_BYTES ? createHash("sha256").update(key).digest("hex") : key;
  return ports.bucket.write(`${RESULTS}${name}.json`, `${stringifyJson(body, 2)}\n`);
}

function outputsOf(outputs: StackRecord["outputs"]): Record<string, Plain> {
  return {
    outputs: new Map(outputs.map(({ name, value, secret }) => [name, secret ? MASK : value])),
    output_errors: new Map(outputs.flatMap(({ name, error }) => (error ? [[name, error]] : []))),
  };
}
