import { TemplateError } from "../diagnostics.ts";
import { parseJson, stringifyJson } from "../json.ts";
import { compareText, toJsonText, toText } from "../text.ts";
import { isList, isMap, kindOf, toValue, type Value, type ValueMap } from "../value.ts";
import { escapeXml, toXml } from "../xml.ts";
import type { Filters } from "./engine.ts";
import { braceFormat, percentFormat } from "./formats.ts";
import type { KeyOrders } from "./key-orders.ts";
import { center, indent, refuseLong, replace, toInteger, truncate } from "./text-filters.ts";

/** The argument at a place, or of a name. */
type Argument = (index: number, name: string) => Value | undefined;
type Filter = (value: Value, argument: Argument, all: readonly Value[]) => Value;

/** The filters that MiniJinja lacks, or has in another spelling than Jinja2's. */
const FILTERS: ReadonlyMap<string, Filter> = new Map<string, Filter>([
  ["string", toText],
  ["lower", (value) => toText(value).toLowerCase()],
  ["upper", (value) => toText(value).toUpperCase()],
  ["e", escapeHtml],
  ["escape", escapeHtml],
  ["forceescape", escapeHtml],
  ["tojson", (value, argument) => htmlSafeJson(value, argument(0, "indent"))],
  ["toxml", (value) => toXml(mapOf(value))],
  ["join", (value, argument) => join(itemsOf(value), toText(argument(0, "d") ?? ""), argument(1, "attribute"))],
  ["items", (value) => (value === "" ? [] : [...mapOf(value)])],
  ["keys", (value) => [...mapOf(value).keys()]],
  ["values", (value) => [...mapOf(value).values()]],
  ["format", (value, _, all) => percentFormat(toText(value), all)],
  ["%", (value, _, [json]) => percentFormat(toText(value), itemsOf(parseJson(String(json))))],
  ["{}", (value, _, all) => braceFormat(toText(value), all)],
  ["center", (value, argument) => center(toText(value), Number(argument(0, "width") ?? 80))],
  ["int", (value, argument) => toInteger(value, Number(argument(1, "base") ?? 10)) ?? argument(0, "default") ?? 0n],
  [
    "replace",
    (value, at) =>
      replace(toText(value), toText(at(0, "old") ?? ""), toText(at(1, "new") ?? ""), Number(at(2, "count") ?? -1)),
  ],
  ["indent", (value, at) => indent(toText(value), at(0, "width") ?? 4n, !!at(1, "first"), !!at(2, "blank"))],
  [
    "truncate",
    (value, at) =>
      truncate(
        toText(value),
        Number(at(0, "length") ?? 255),
        !!at(1, "killwords"),
        toText(at(2, "end") ?? "..."),
        Number(at(3, "leeway") ?? 5),
      ),
  ],
  ["wordcount", (value) => BigInt(toText(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0)],
  ["urlencode", urlEncode],
]);

export function isPythonFilter(name: string): boolean {
  return FILTERS.has(name);
}

export function pythonFilters(orders: KeyOrders): Filters {
  return (json, name, ...rest) => {
    const value = parseJson(json);
    if (name === "ordered") {
      const places = new Map(orders.keysOf(mapOf(value)).map((key, index) => [key, index]));
      const placeOf = (key: unknown): number => places.get(String(key)) ?? 0;
      return (rest[0] as unknown[]).sort((a, b) => placeOf(a) - placeOf(b));
    }
    const all = rest.map(fromEngine);
    const named = all.at(-1);
    const argument: Argument = (index, key) => (isMap(named) && index >= all.length - 1 ? named.get(key) : all[index]);
    return toEngine(FILTERS.get(name)?.(orders.restore(value), argument, all) ?? null);
  };
}

function fromEngine(data: unknown): Value {
  if (Array.isArray(data)) return data.map(fromEngine);
  if (data instanceof Map) return new Map(Array.from(data, ([key, item]) => [String(key), fromEngine(item)]));
  return toValue(data as Value | undefined);
}

function toEngine(value: Value): unknown {
  if (isList(value)) return value.map(toEngine);
  return isMap(value) ? Object.fromEntries(Array.from(value, ([key, item]) => [key, toEngine(item)])) : value;
}

function mapOf(value: Value): ValueMap {
  if (isMap(value)) return value;
  throw new TemplateError("InvalidJinja", `A map is needed here, not ${value === "" ? "nothing" : kindOf(value)}.`);
}

function itemsOf(value: Value): readonly Value[] {
  if (isList(value)) return value;
  if (isMap(value)) return [...value.keys()];
  if (typeof value === "string") return [...value];
  throw new TemplateError("InvalidJinja", `A list is needed here, not ${kindOf(value)}.`);
}

function join(items: readonly Value[], separator: string, attribute: Value | undefined): string {
  refuseLong(items.length * separator.length);
  const pick = (item: Value): Value => (attribute === undefined ? item : (mapOf(item).get(toText(attribute)) ?? ""));
  return items.map((item) => toText(pick(item))).join(separator);
}

function escapeHtml(value: Value): string {
  return escapeXml(toText(value)).replaceAll('"', "&#34;").replaceAll("'", "&#39;");
}

function htmlSafeJson(value: Value, width: Value | undefined): string {
  const json = width ? stringifyJson(sorted(value), Math.min(Number(width), 16)) : toJsonText(value);
  return json.replace(/[<>&'\x7f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function sorted(value: Value): Value {
  if (isList(value)) return value.map(sorted);
  if (!isMap(value)) return value;
  return new Map([...value].sort(([a], [b]) => compareText(a, b)).map(([key, item]) => [key, sorted(item)]));
}

function urlEncode(value: Value): string {
  const quote = (item: Value): string =>
    encodeURIComponent(toText(item)).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  if (!isMap(value) && !isList(value)) return quote(value).replaceAll("%2F", "/");
  const pairs = [...value].map((pair) => itemsOf(pair).map(quote).join("="));
  return pairs.join("&").replaceAll("%20", "+");
}
