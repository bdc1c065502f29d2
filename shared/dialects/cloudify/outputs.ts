import type { Blueprint, OutputDefinition } from "../../template/blueprint.ts";
import { literal } from "../../template/expression.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import { holdsLate, OUTSIDE_FUNCTIONS, withLateOutputs } from "./late.ts";

/** Outputs that ask outside the blueprint need one more resource. A validation, which `isPartial`, lists only nodes. */
export function withOutputs(
  nodes: Blueprint["resources"],
  written: readonly OutputDefinition[],
  isPartial: boolean,
): Pick<Blueprint, "resources" | "outputs"> {
  const isPutOff = ({ value }: OutputDefinition): boolean =>
    isPartial && value.kind === "literal" && holdsLate(value.value, OUTSIDE_FUNCTIONS);
  const asked = written.map((output) => (isPutOff(output) ? { ...output, value: literal(UNKNOWN) } : output));
  const { resources, outputs } = withLateOutputs(nodes, asked);
  // That resource has their values among its properties.
  const secretProperties = written.some(({ secret }) => secret) ? ["properties"] : [];
  const marked = Array.from(
    resources,
    ([name, one]) => [name, nodes.has(name) ? one : { ...one, secretProperties }] as const,
  );
  return { resources: new Map(marked), outputs };
}
