export interface Bounds {
  readonly min: number;
  readonly max: number;
}

export interface Adjustment {
  readonly type: "change" | "exact" | "percent";
  readonly amount: number;
  readonly leastStep?: number;
}

export function clamp(size: number, { min, max }: Bounds): number {
  return Math.max(min, Math.min(max, size));
}

export function adjustedSize(current: number, { type, amount, leastStep = 0 }: Adjustment, bounds: Bounds): number {
  if (type !== "percent") return clamp(type === "exact" ? amount : current + amount, bounds);
  // As in Heat, a fraction is dropped, unless it is all there is.
  const exact = Math.abs((current * amount) / 100);
  const step = Math.max(exact < 1 ? Math.ceil(exact) : Math.floor(exact), leastStep);
  return clamp(current + Math.sign(amount) * step, bounds);
}
