import type { Value } from "../../template/value.ts";

/** In bytes, nanoseconds and hertz. */
export const UNITS = {
  size: { B: 1, kB: 1e3, KiB: 2 ** 10, MB: 1e6, MiB: 2 ** 20, GB: 1e9, GiB: 2 ** 30, TB: 1e12, TiB: 2 ** 40 },
  time: { d: 86_400e9, h: 3600e9, m: 60e9, s: 1e9, ms: 1e6, us: 1e3, ns: 1 },
  frequency: { Hz: 1, kHz: 1e3, MHz: 1e6, GHz: 1e9 },
} as const;

const SCALAR = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]+)$/i;

/** What text such as "2 GB" comes to in the smallest unit of its kind. Undefined if it is not such text. */
export function magnitude(kind: keyof typeof UNITS, value: Value): number | undefined {
  const [, amount, unit] = (typeof value === "string" && SCALAR.exec(value.trim())) || [];
  const factor = Object.entries(UNITS[kind]).find(([name]) => name.toLowerCase() === unit?.toLowerCase())?.[1];
  // Rounded, so that 1.1 GB is exactly 1100 MB.
  return factor === undefined ? undefined : Number((Number(amount) * factor).toPrecision(15));
}
