import { stringifyJson } from "../../template/json.ts";
import { isMap, kindOf, toValueMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Arrival, Receipt, Signals } from "../signals.ts";

/** What a guest has told a handle. It is stored the same way whichever kind of handle that is. */
export interface Report {
  readonly id: string;
  readonly succeeded: boolean;
  readonly reason: string;
  readonly data: Value;
  /** Tells a failure from an earlier one with the same id. */
  readonly failedAt: Value;
}

/** What a kind of handle calls the fields of a signal, and how strict it is. */
export interface SignalFormat {
  readonly keys: Readonly<Record<"status" | "reason" | "data" | "id", string>>;
  readonly required?: readonly string[];
  readonly allowsOtherKeys?: boolean;
}

export function receiveReport(arrival: Arrival, format: SignalFormat): Receipt {
  const { keys } = format;
  const fields = readFields(arrival, format);
  const status = fields.get(keys.status) ?? "SUCCESS";
  if (status !== "SUCCESS" && status !== "FAILURE") throw arrival.invalid(`${keys.status} must be SUCCESS or FAILURE.`);
  const id = asText(fields.get(keys.id) ?? nextNumber(arrival.self.signals));
  const reason = asText(fields.get(keys.reason) ?? `Signal ${id} received`);
  const failedAt = status === "FAILURE" ? arrival.now : null;
  const value = toValueMap({ reason, data: fields.get(keys.data) ?? null, failedAt });
  return { keep: { id, value }, event: `Signal: status:${status} reason:${reason}` };
}

export function reportsIn(signals: Signals): Report[] {
  return [...(signals as ReadonlyMap<string, ValueMap>)].map(([id, fields]) => {
    const failedAt = fields.get("failedAt") ?? null;
    const reason = String(fields.get("reason"));
    return { id, succeeded: failedAt === null, reason, data: fields.get("data") ?? null, failedAt };
  });
}

/** A key that is not known is refused: with `Status` for `status`, a failure would pass for a success. */
function readFields({ body, invalid }: Arrival, { keys, required = [], allowsOtherKeys }: SignalFormat): ValueMap {
  const fields = body ?? new Map<string, Value>();
  if (!isMap(fields)) throw invalid(`A signal must be a JSON object, not ${kindOf(fields)}.`);
  const known = Object.values(keys);
  const stray = allowsOtherKeys ? undefined : [...fields.keys()].find((key) => !known.includes(key));
  if (stray !== undefined) throw invalid(`This handle takes the keys ${known.join(", ")}, and not "${stray}".`);
  const missing = required.filter((key) => (fields.get(key) ?? null) === null);
  if (missing.length > 0) throw invalid(`A signal to this handle needs ${missing.join(" and ")}.`);
  return fields;
}

/** A guest may have used this number as its own id. */
function nextNumber(signals: Signals): string {
  let number = signals.size + 1;
  while (signals.has(String(number))) number++;
  return String(number);
}

function asText(value: Value): string {
  return typeof value === "string" ? value : stringifyJson(value);
}
