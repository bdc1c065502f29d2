import type { Cloud } from "../cloud/cloud.ts";
import type { Profile } from "../profile.ts";
import type { Project } from "./project.ts";

export interface LookupContext extends Project {
  readonly cloud: Cloud;
  readonly profile: Profile;
  readonly install: string;
}

/** A read-only question about what exists already. It is asked once in an operation, and the answer is stored. */
export interface Lookup<Answer = unknown> {
  readonly name: string;
  /** Throws TemplateError, saying what to add to the profile, if there is no such thing. */
  ask(argument: string, context: LookupContext): Promise<Answer>;
  /** The answer to work with when there is no cloud to ask, or the argument is unknown. */
  assume(argument: string): Answer;
  /** If present, the answer is kept across operations for as long as this text stays the same. */
  pin?(argument: string, profile: Profile): string;
}
