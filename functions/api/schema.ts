import * as z from "zod";
import { didYouMean } from "../../shared/template/diagnostics.ts";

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
