import type { Secrets } from "../engine/ports.ts";
import type { Stacks } from "./stacks.ts";

/** What lies outside a stack, but inside Hearth. Steps and lookups can reach it. */
export interface Project {
  readonly project: string;
  readonly secrets: Secrets;
  readonly stacks: Stacks;
}
