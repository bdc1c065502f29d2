import { resolveKey } from "../dialects/files.ts";
import { Problems } from "./diagnostics.ts";
import { readDocument } from "./document.ts";
import { selectPath } from "./path.ts";
import { toText } from "./text.ts";
import { isList, isMap, type Value, type ValueMap } from "./value.ts";

const KEY = "blueprint_archive";

/**
 * The keys of the archives that a Cloudify blueprint's proxies name: outright, through inputs, or by joining those.
 * `files` are all the texts packed so far, and `entry` is the key of the first.
 */
export function archiveKeys(files: ReadonlyMap<string, string>, entry: string, parameters: ValueMap): string[] {
  if (!files.get(entry)?.includes("cloudify_dsl_")) return [];
  const documents = [...files].flatMap(([key, text]) => {
    const value = /blueprint_archive|inputs|parameters/.test(text) && readDocument(text, key, new Problems())?.value;
    return isMap(value) ? [value] : [];
  });
  const given = (name: string): Value | undefined =>
    parameters.get(name) ??
    documents.map((document) => selectPath(document, ["parameters", name])).findLast(Boolean) ??
    documents.map((document) => selectPath(document, ["inputs", name, "default"])).find(Boolean);
  const names = [...documents, parameters].flatMap(writtenIn).map((value) => evaluate(value, given, new Set()));
  return [...new Set(names.flatMap((name) => (name && typeof name === "string" ? resolveKey(name, entry) : [])))];
}

function writtenIn(value: Value): Value[] {
  if (isList(value)) return value.flatMap(writtenIn);
  return isMap(value) ? [...value].flatMap(([key, item]) => (key === KEY ? [item] : writtenIn(item))) : [];
}

/** No input is followed twice, which ends a circle. */
function evaluate(value: Value, given: (name: string) => Value | undefined, followed: Set<string>): Value {
  if (!isMap(value)) return value;
  const parts = value.get("concat");
  if (isList(parts)) return parts.map((part) => toText(evaluate(part, given, followed))).join("");
  const argument = value.get("get_input");
  if (argument === undefined) return value.get("default") ?? null;
  const [name = null, ...path] = isList(argument) ? argument : [argument];
  const input = selectPath(given(toText(name)) ?? null, path) ?? null;
  if (!isMap(input)) return input;
  return followed.has(toText(argument)) ? null : evaluate(input, given, followed.add(toText(argument)));
}
