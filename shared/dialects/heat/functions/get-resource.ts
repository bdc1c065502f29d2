import { expectString, type FunctionDefinition } from "./definition.ts";

export const getResource: FunctionDefinition = {
  description: "Gives the id of a resource in this template.",
  names: (name) => ({ kind: "resource", name }),
  apply: (name, scope) => scope.reference(expectString(name, "The resource's name")),
};
