import { expectString, type FunctionDefinition } from "./definition.ts";

export const fnBase64: FunctionDefinition = {
  description: "Gives its string unchanged, since user data is encoded when it is sent.",
  apply: (argument) => expectString(argument, "The argument"),
};
