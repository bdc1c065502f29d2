import { LIMITS } from "../../../limits.ts";
import { textLength, toText } from "../../../template/text.ts";
import { reserveText, spend } from "../budget.ts";
import { describe } from "../datum.ts";
import { failure, limitExceeded } from "../errors.ts";
import { type Numeric, toFloat } from "./arithmetic.ts";
import { significantDigits, toFixed } from "./decimal.ts";

const SPEC =
  /^(?:(?<fill>.)?(?<align>[<>=^]))?(?<sign>[-+ ])?(?<z>z)?(?<alternate>#)?(?<zero>0)?(?<width>\d+)?(?<grouping>[,_])?(?:\.(?<precision>\d+))?(?<type>[a-zA-Z%])?$/su;
const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, n: 10, x: 16, X: 16 };

type Spec = Readonly<Partial<Record<string, string>>>;

/** Python's `format(value, spec)`. */
export function formatScalar(value: string | Numeric, text: string): string {
  const spec = SPEC.exec(text)?.groups;
  if (spec) reserveText(Number(spec.width ?? 0));
  const result = spec && (typeof value === "string" ? formatString(value, spec) : formatNumber(value, spec));
  if (result === undefined) throw failure(`format() has a specification that does not suit ${describe(value)}.`);
  return result;
}

function formatString(value: string, spec: Spec): string | undefined {
  const { sign, z, alternate, grouping, align = "<", precision, type = "s" } = spec;
  if (sign || z || alternate || grouping || align === "=" || type !== "s") return undefined;
  return pad("", precision ? Array.from(value).slice(0, Number(precision)).join("") : value, align, spec);
}

function formatNumber(value: Numeric, spec: Spec): string | undefined {
  const { type } = spec;
  if (spec.grouping && (type === "n" || type === "c")) return undefined;
  if (typeof value === "bigint" && !/[efg%]/i.test(type ?? "")) return formatInteger(value, spec);
  if (type && !/[eEfFgGn%]/.test(type)) return undefined;
  const float = toFloat(value) * (type === "%" ? 100 : 1);
  const body = floatBody(Math.abs(float), spec) + (type === "%" ? "%" : "");
  const isNegative = (float < 0 || Object.is(float, -0)) && !(spec.z && Number.parseFloat(body) === 0);
  const [, whole = "", tail = ""] = /^(\d*)(.*)$/.exec(/[EFG]/.test(type ?? "") ? body.toUpperCase() : body) ?? [];
  return layOut(signOf(isNegative, spec), whole, tail, 3, spec);
}

function formatInteger(value: bigint, spec: Spec): string | undefined {
  const { type = "d", alternate } = spec;
  if (spec.precision || spec.z) return undefined;
  if (type === "c") {
    if (spec.sign || alternate || value < 0n || value > 0x10ffffn) return undefined;
    return layOut("", "", String.fromCodePoint(Number(value)), 3, spec);
  }
  const radix = RADIXES[type];
  if (!radix || (radix !== 10 && spec.grouping === ",")) return undefined;
  const digits = (value < 0n ? -value : value).toString(radix);
  const prefix = signOf(value < 0n, spec) + (alternate && radix !== 10 ? `0${type}` : "");
  return layOut(prefix, type === "X" ? digits.toUpperCase() : digits, "", radix === 10 ? 3 : 4, spec);
}

function floatBody(value: number, { type = "", precision: written, alternate }: Spec): string {
  if (!Number.isFinite(value)) return toText(value);
  if (!type && !written)
    return alternate ? toText(value).replace(/^\de/, (start) => start.replace("e", ".e")) : toText(value);
  const precision = Number(written ?? 6);
  if (precision > LIMITS.integerDigits) throw limitExceeded("A precision in format()", LIMITS.integerDigits, "digits");
  spend(precision);
  const point = (text: string): string => (alternate && !text.includes(".") ? `${text}.` : text);
  if (/[fF%]/.test(type)) return point(toFixed(value, precision));
  const isGeneral = !/[eE]/.test(type);
  const count = isGeneral ? Math.max(precision, 1) : precision + 1;
  const { digits, exponent } = significantDigits(value, count);
  const trim = (text: string): string => (isGeneral && !alternate ? text.replace(/\.0*$|(\.\d*?)0+$/, "$1") : text);
  if (isGeneral && exponent >= -4 && exponent < (type ? count : count - 1)) {
    const fixed = point(trim(toFixed(value, count - 1 - exponent)));
    return type || fixed.includes(".") ? fixed : `${fixed}.0`;
  }
  const mantissa = count === 1 ? digits : `${digits.charAt(0)}.${digits.slice(1)}`;
  return `${point(trim(mantissa))}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

function signOf(isNegative: boolean, { sign = "-" }: Spec): string {
  return isNegative ? "-" : sign.replace("-", "");
}

/** Zeros that fill the width are grouped like the digits that follow them. */
function layOut(prefix: string, whole: string, tail: string, groupSize: number, spec: Spec): string {
  const { zero, grouping, align = zero ? "=" : ">" } = spec;
  if (!grouping || whole === "") return pad(prefix, whole + tail, align, spec);
  const room = align === "=" && fillOf(spec) === "0" ? Number(spec.width ?? 0) - prefix.length - tail.length : 0;
  const digits = whole.padStart(room - Math.floor((room - 1) / (groupSize + 1)), "0");
  spend(digits.length);
  const grouped = Array.from(
    digits,
    (digit, at) => (at && (digits.length - at) % groupSize === 0 ? grouping : "") + digit,
  );
  return pad(prefix, grouped.join("") + tail, align, spec);
}

function pad(prefix: string, body: string, align: string, spec: Spec): string {
  const fill = fillOf(spec);
  const room = Math.max(0, Number(spec.width ?? 0) - prefix.length - textLength(body));
  if (align === "=") return prefix + fill.repeat(room) + body;
  const before = align === "<" ? 0 : align === ">" ? room : Math.floor(room / 2);
  return fill.repeat(before) + prefix + body + fill.repeat(room - before);
}

function fillOf({ fill, zero }: Spec): string {
  return fill ?? zero ?? " ";
}
