import { failure } from "../errors.ts";
import { DAY, DateTime, MINUTE } from "../time.ts";
import { MONTHS, SHORTHANDS, WEEKDAYS } from "./date-format.ts";

const DAY_OF_MONTH = String.raw`3[01]|[12]\d|0?[1-9]`;
const TWELVE = "1[0-2]|0?[1-9]";
const SIXTY = String.raw`[0-5]?\d`;
const DIRECTIVES: Readonly<Record<string, string>> = {
  a: WEEKDAYS.map((name) => name.slice(0, 3)).join("|"),
  A: WEEKDAYS.join("|"),
  b: MONTHS.map((name) => name.slice(0, 3)).join("|"),
  B: MONTHS.join("|"),
  d: DAY_OF_MONTH,
  e: DAY_OF_MONTH,
  f: String.raw`\d{1,6}`,
  H: String.raw`2[0-3]|[01]?\d`,
  I: TWELVE,
  j: String.raw`\d{1,3}`,
  m: TWELVE,
  M: SIXTY,
  p: "am|pm",
  S: SIXTY,
  y: String.raw`\d\d`,
  Y: String.raw`\d{4}`,
  z: String.raw`[-+]\d\d(?::?[0-5]\d)?|Z`,
  Z: "UTC|GMT",
};

const COMMON_DATES = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%m/%d/%Y", "%d/%m/%Y", "%m.%d.%Y", "%d.%m.%Y"]
  .concat(["%b", "%B"].flatMap((month) => [`%d ${month},? %Y`, `%d-${month}-%Y`, `${month} %d,? %Y`]))
  .map((date) => `(?:(?:%a|%A),? )?${date}`);
const COMMON_TIME = String.raw`(?:(?:T|,? )%H(?::?%M(?::?%S(?:[.,]%f\d*)?)?)?\s*%p?\s*%z?%Z?)?`;
const DATE_COMMAND = "%a %b %d %H:%M:%S (?:%Z )?%Y";
let commonForms: readonly RegExp[] | undefined;

/** Python's `strptime`. Without a format it reads ISO 8601 and other common ways to write a whole date. */
export function parseDate(text: string, format: string | null): DateTime {
  commonForms ??= [...COMMON_DATES.map((date) => date + COMMON_TIME), DATE_COMMAND].map((form) =>
    toRegExp(String.raw`\s*${form}\s*`),
  );
  for (const form of format ? [toRegExp(quote(format))] : commonForms) {
    const match = form.exec(text);
    if (match) return assemble(match.groups ?? {});
  }
  throw failure(
    `datetime() cannot read the string${format ? " in that format" : ". Write it in ISO 8601, or give a format"}.`,
  );
}

function quote(format: string): string {
  const expanded = format.replace(/%(.)/g, (directive, letter: string) => SHORTHANDS[letter] ?? directive);
  return expanded.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function toRegExp(pattern: string): RegExp {
  const seen = new Set<string>();
  const source = pattern.replace(/\s+/g, "\\s+").replace(/%(.?)/g, (_, letter: string) => {
    if (letter === "%") return letter;
    const directive = DIRECTIVES[letter];
    if (!directive || seen.has(letter)) throw failure("datetime() has a format with an unknown or repeated directive.");
    seen.add(letter);
    return `(?<${letter}>${directive})`;
  });
  return new RegExp(`^${source}$`, "i");
}

function assemble(found: Readonly<Partial<Record<string, string>>>): DateTime {
  const { Y, y, m, b, B, d, e, j, H, I, p, M, S, f = "", z = "Z" } = found;
  const monthName = (b ?? B)?.toLowerCase();
  const hour = Number(I ?? H ?? 0);
  const fields = {
    year: y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : Number(Y ?? 1900),
    month: monthName ? MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName)) + 1 : Number(m ?? 1),
    day: Number(d ?? e ?? 1),
    hour: I || p ? (hour % 12) + (p?.toLowerCase() === "pm" ? 12 : 0) : hour,
    minute: Number(M ?? 0),
    second: Number(S ?? 0),
    microsecond: Number(f.padEnd(6, "0")),
  };
  const minutes = Number(z.slice(1, 3)) * 60 + Number(z.slice(3).replace(":", ""));
  const offset = BigInt(z.startsWith("-") ? -minutes : minutes) * MINUTE;
  return j
    ? DateTime.of({ ...fields, month: 1, day: 1 }, offset).plus((BigInt(j) - 1n) * DAY)
    : DateTime.of(fields, offset);
}
