import { holdsUnknown, isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { isList, isMap, type Value } from "../../template/value.ts";
import type { Context, Topic } from "../context.ts";

/** Text for a server. A rehearsal leaves out what it does not know yet, and can still tell when the rest is too big. */
export interface Draft {
  readonly text: string;
  readonly isPartial: boolean;
}

/** By the id of a software config. */
export const CONFIG_TEXTS: Topic<Draft> = { name: "config text" };

/** What user data or a part stands for: the text of the config that has it as its id, or else itself. */
export function resolveText(context: Context, given: string): Draft {
  const mayBeId = isUnknown(given) || /^[\da-f-]{36}$/.test(given);
  const [config] = mayBeId ? context.read(CONFIG_TEXTS, given) : [];
  return config ?? draft(given, String);
}

export function draft(value: Value, write: (known: Value) => string): Draft {
  return { text: write(blankUnknowns(value)), isPartial: holdsUnknown(value) };
}

export function finalText({ text, isPartial }: Draft): string {
  return isPartial ? UNKNOWN : text;
}

function blankUnknowns(value: Value): Value {
  if (isList(value)) return value.map(blankUnknowns);
  if (isMap(value)) return new Map([...value].map(([key, item]) => [key, blankUnknowns(item)]));
  return isUnknown(value) ? "" : value;
}
