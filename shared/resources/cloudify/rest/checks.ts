import { holdsLate } from "../../../template/late.ts";
import { toText } from "../../../template/text.ts";
import { isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import { asMap, isTruthy, type Value, type ValueMap } from "../../../template/value.ts";
import type { Context } from "../../context.ts";
import type { NodeProperties } from "../node-schema.ts";
import { type Courier, DEFAULT_KEYS, runBatch } from "./run.ts";

/** Runs the template with nothing known and nothing sent, which finds what is wrong however it is used. */
export function checkTemplate(context: Context, entry: ValueMap, { files }: NodeProperties): void {
  const [name = "", prerender = false] = [entry.get("template_file"), entry.get("prerender")];
  if (typeof name !== "string" || !name || isUnknown(name) || holdsLate([name, prerender])) return;
  const file = (one: string): string | undefined => (files.has(one) ? toText(files.get(one) ?? null) : undefined);
  const ask: Courier["ask"] = () => ({ state: "passed", detail: UNKNOWN });
  runBatch(
    { context, file, ask, secrets: context.secrets },
    {
      file: name,
      prerender: isTruthy(prerender),
      variables: new Map(unknownsFor(file(name))),
      defaults: new Map([["hosts", UNKNOWN]]),
    },
  );
}

export function checkInputs(context: Context, inputs: ValueMap, allowed: readonly string[]): void {
  for (const key of writtenKeys(inputs)) {
    if (!allowed.includes(key)) context.warn("IgnoredProperty", `A REST operation has no use for "${key}".`);
  }
  for (const key of writtenKeys(inputs.get("auth"))) {
    if (![...DEFAULT_KEYS, "user", "password"].includes(key))
      context.warn("IgnoredProperty", `\`auth\` has no use for "${key}".`);
  }
  if ((inputs.get("retry_count") ?? 1n) !== 1n || (inputs.get("retry_sleep") ?? 15n) !== 15n) {
    const message =
      "retry_count and retry_sleep have no effect, as in Cloudify. Set the operation's max_retries and retry_interval.";
    context.warn("IgnoredProperty", message);
  }
}

/** An unknown for every word that could be a variable. */
export function unknownsFor(source = ""): [string, Value][] {
  return Array.from(source.matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu), ([word]) => [word, UNKNOWN]);
}

/** The key of a late call is not the author's. */
function writtenKeys(value: Value | undefined): string[] {
  return [...asMap(value).keys()].filter((key) => !holdsLate(new Map([[key, null]])));
}
