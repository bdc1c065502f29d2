import { expectString, type FunctionDefinition } from "./definition.ts";

export const getResource: FunctionDefinition = {
  names: (name) => ({ kind: "resource", name }),
  apply: (name, scope) => scope.reference(expectString(name, "The resource's name")),
};
