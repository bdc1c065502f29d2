import { spend } from "../budget.ts";
import { DAY, DateTime, HOUR, MINUTE, SECOND, type Timespan } from "../time.ts";
import { floorDivide, floorModulo } from "./arithmetic.ts";

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
export const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** Directives that stand for several others. */
export const SHORTHANDS: Readonly<Record<string, string>> = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  h: "%b",
  r: "%I:%M:%S %p",
  R: "%H:%M",
  T: "%H:%M:%S",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
};

const DIRECTIVES: Readonly<Record<string, (date: DateTime) => string>> = {
  a: (date) => formatDate(date, "%A").slice(0, 3),
  A: ({ weekday }) => WEEKDAYS[weekday] ?? "",
  b: (date) => formatDate(date, "%B").slice(0, 3),
  B: ({ fields }) => MONTHS[fields.month - 1] ?? "",
  C: ({ fields }) => digits(Math.floor(fields.year / 100)),
  d: ({ fields }) => digits(fields.day),
  e: ({ fields }) => String(fields.day).padStart(2),
  f: ({ fields }) => digits(fields.microsecond, 6),
  g: (date) => digits(thursdayOf(date).fields.year % 100),
  G: (date) => String(thursdayOf(date).fields.year),
  H: ({ fields }) => digits(fields.hour),
  I: ({ fields }) => digits(fields.hour % 12 || 12),
  j: (date) => digits(daysIntoYear(date) + 1, 3),
  k: ({ fields }) => String(fields.hour).padStart(2),
  l: ({ fields }) => String(fields.hour % 12 || 12).padStart(2),
  m: ({ fields }) => digits(fields.month),
  M: ({ fields }) => digits(fields.minute),
  n: () => "\n",
  p: ({ fields }) => (fields.hour < 12 ? "AM" : "PM"),
  P: ({ fields }) => (fields.hour < 12 ? "am" : "pm"),
  s: ({ wall }) => String(floorDivide(wall, SECOND)),
  S: ({ fields }) => digits(fields.second),
  t: () => "\t",
  u: ({ weekday }) => String(weekday + 1),
  U: (date) => digits(Math.floor((daysIntoYear(date) + 7 - ((date.weekday + 1) % 7)) / 7)),
  V: (date) => digits(Math.floor(daysIntoYear(thursdayOf(date)) / 7) + 1),
  w: ({ weekday }) => String((weekday + 1) % 7),
  W: (date) => digits(Math.floor((daysIntoYear(date) + 7 - date.weekday) / 7)),
  y: ({ fields }) => digits(fields.year % 100),
  Y: ({ fields }) => String(fields.year),
  z: ({ offset }) => offsetText(offset).replaceAll(":", ""),
  Z: ({ offset }) => (offset === 0n ? "UTC" : ""),
  "%": () => "%",
};

/** Python's `strftime` on Linux, in the C locale. */
export function formatDate(date: DateTime, format: string): string {
  return format.replace(/%([-_^]?)([a-zA-Z%])/g, (directive, flag: string, letter: string) => {
    spend(4);
    const shorthand = SHORTHANDS[letter];
    const text = shorthand ? formatDate(date, shorthand) : (DIRECTIVES[letter]?.(date) ?? directive);
    if (flag === "^") return text.toUpperCase();
    return flag ? text.replace(/^[0 ]+(?=\d+$)/, (padding) => (flag === "_" ? " ".repeat(padding.length) : "")) : text;
  });
}

export function dateText(date: DateTime): string {
  const day = `${digits(date.fields.year, 4)}-${formatDate(date, "%m-%d")}`;
  return `${day} ${clockText(date.timeOfDay, 2)}${offsetText(date.offset)}`;
}

export function timespanText({ microseconds }: Timespan): string {
  const days = floorDivide(microseconds, DAY);
  const clock = clockText(floorModulo(microseconds, DAY), 1);
  return days === 0n ? clock : `${days} ${days * days === 1n ? "day" : "days"}, ${clock}`;
}

function offsetText(offset: bigint): string {
  return (offset < 0n ? `-${clockText(-offset, 2)}` : `+${clockText(offset, 2)}`).replace(/:00$/, "");
}

function clockText(time: bigint, hourWidth: number): string {
  const clock = `${digits(time / HOUR, hourWidth)}:${digits((time % HOUR) / MINUTE)}:${digits((time % MINUTE) / SECOND)}`;
  return time % SECOND === 0n ? clock : `${clock}.${digits(time % SECOND, 6)}`;
}

function daysIntoYear(date: DateTime): number {
  return Number((date.wall - DateTime.of({ ...date.fields, month: 1, day: 1 }, 0n).wall) / DAY);
}

/** An ISO week belongs to the year of its Thursday. */
function thursdayOf(date: DateTime): DateTime {
  return date.plus(BigInt(3 - date.weekday) * DAY);
}

function digits(value: bigint | number, width = 2): string {
  return String(value).padStart(width, "0");
}
