import type { FacadePart } from "../../../template/expression.ts";
import type { Value } from "../../../template/value.ts";
import { type FunctionDefinition, invalidArgument } from "./definition.ts";

export const resourceFacade = defineFacade([
  ["metadata", "metadata"],
  ["deletion_policy", "deletion_policy"],
  ["update_policy", "update_policy"],
]);

/** Takes each part with the name that a template calls it by. */
export function defineFacade(names: readonly [string, FacadePart][]): FunctionDefinition {
  const parts = new Map<Value, FacadePart>(names);
  function partNamed(name: Value): FacadePart {
    const part = parts.get(name);
    if (part) return part;
    throw invalidArgument(`Write the argument as one of ${[...parts.keys()].join(", ")}.`);
  }
  return {
    description: "Gives the metadata, deletion policy or update policy of the resource that this template implements.",
    prepare(argument) {
      partNamed(argument.kind === "literal" ? argument.value : null);
      return argument;
    },
    apply: (name, scope) => scope.facade(partNamed(name)),
  };
}
