import { createHash } from "node:crypto";
import { toJsonText } from "../../template/text.ts";
import type { Value } from "../../template/value.ts";
import { integer, number, type PropertiesOf } from "../schema.ts";

export const BATCH_FIELDS = {
  max_batch_size: integer("How many members change at once.", { default: 1, min: 1 }),
  pause_time: number("The seconds to wait between batches.", { default: 0, min: 0 }),
};

export const ROLLING_FIELDS = {
  min_in_service: integer("How many members must be outside the batch. Spare ones make up the number.", {
    default: 0,
    min: 0,
  }),
  ...BATCH_FIELDS,
};

export type Rolling = PropertiesOf<typeof ROLLING_FIELDS>;

/** How many extra members keep enough in service while a group is rolled from one size to another. */
export function spareCount({ min_in_service, max_batch_size }: Rolling, before: number, after: number): number {
  const staying = Math.min(before, after);
  return Math.max(0, Math.min(min_in_service, staying) + Math.min(max_batch_size, staying) - after);
}

/** Tells whether a group's definition has changed, without keeping a second copy of it. */
export function digestOf(value: Value): string {
  return createHash("sha256").update(toJsonText(value)).digest("hex");
}
