import { TemplateError } from "../diagnostics.ts";
import { toRepr, toText } from "../text.ts";
import { isMap, kindOf, type Value } from "../value.ts";

const FIELD = /%(?:\(([^()%]*)\))?([-+0]*)(\d{0,3})(?:\.(\d\d?))?(.?)/gs;
const BASES: Readonly<Record<string, number>> = { d: 10, i: 10, o: 8, x: 16, X: 16 };

/** Python's `format % values`. */
export function percentFormat(format: string, values: readonly Value[]): string {
  let next = 0;
  return format.replace(FIELD, (_, key: string | undefined, flags: string, width: string, digits, kind: string) => {
    if (kind === "%") return "%";
    const [first] = values;
    const value = key === undefined ? values[next++] : isMap(first) ? first.get(key) : undefined;
    if (value === undefined) throw new TemplateError("InvalidJinja", "A format has more fields than values.");
    const isText = kind === "s" || kind === "r";
    const text = spell(value, kind, digits === undefined ? undefined : Number(digits));
    const sign = isText ? "" : text.startsWith("-") ? "-" : flags.includes("+") ? "+" : "";
    const body = sign === "-" ? text.slice(1) : text;
    if (flags.includes("-")) return (sign + body).padEnd(Number(width));
    if (flags.includes("0") && !isText) return sign + body.padStart(Number(width) - sign.length, "0");
    return (sign + body).padStart(Number(width));
  });
}

/** Python's `format.format(...values)`. */
export function braceFormat(format: string, values: readonly Value[]): string {
  let next = 0;
  return format.replace(/\{\{|\}\}|\{([^{}:]*)(?::([^{}]*))?\}/g, (whole, key: string | undefined, spec = "") => {
    if (key === undefined) return whole.charAt(0);
    const named = values.at(-1);
    const value = /^\d*$/.test(key) ? values[key ? Number(key) : next++] : isMap(named) ? named.get(key) : undefined;
    if (value === undefined) throw new TemplateError("InvalidJinja", "A format has a field with no value.");
    return percentFormat(`%${spec || "s"}`, [value]);
  });
}

function spell(value: Value, kind: string, digits: number | undefined): string {
  if (kind === "s" || kind === "r") return (kind === "s" ? toText(value) : toRepr(value)).slice(0, digits);
  const base = BASES[kind];
  if (!base && kind !== "f") throw new TemplateError("InvalidJinja", "A format may have %s, %r, %d, %o, %x and %f.");
  if (typeof value === "string" || typeof value === "object") {
    throw new TemplateError("InvalidJinja", `%${kind} needs a number, not ${kindOf(value)}.`);
  }
  if (!base) return Number(value).toFixed(digits ?? 6);
  const text = BigInt(typeof value === "number" ? Math.trunc(value) : value).toString(base);
  return kind === "X" ? text.toUpperCase() : text;
}
