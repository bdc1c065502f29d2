// What "hearth-orchestrator" exports. Every name here is kept in every later release.
export { HearthClient } from "./client.ts";
export { HearthError } from "./error.ts";
export type { Diagnostic, Stack, StackEvent, StackResource, TemplateOptions, Validation } from "./types.ts";
export { validate } from "./validate.ts";
