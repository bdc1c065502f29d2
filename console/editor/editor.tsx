import type { JSX } from "preact";
import type { StackAddress } from "../routes.ts";

export function Editor({ stack }: { readonly stack?: StackAddress }): JSX.Element {
  return <h1>{stack ? `Update ${stack.name}` : "Deploy a stack"}</h1>;
}
