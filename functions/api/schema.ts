import * as z from "zod";
import { didYouMean } from "../../shared/template/diagnostics.ts";
import type { ValueMap } from "../../shared/template/value.ts";

export const map = z.custom<ValueMap>((value) => value instanceof Map, "must be a JSON object.");
export const text = z.string("must be a string.");
export const document = z.union([z.string(), map], {
  error: ({ input }) => (input === undefined || input === null ? "is missing." : "must be a string or a JSON object."),
});
export const files = z.map(text, document, "must be a JSON object.");

/** Clients send `true` or "True". */
export const flag = z.union([z.boolean(), z.stringbool()], "must be true or false.");

/** An object that refuses unknown keys, and says which it knows. */
export function onlyFields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== "unrecognized_keys") return undefined;
      const faults = issue.keys.slice(0, 20).map((key) => `Unknown key "${key}".${didYouMean(key, known)}`);
      return `${faults.join(" ")} The keys are ${known.join(", ")}.`;
    },
  });
}
