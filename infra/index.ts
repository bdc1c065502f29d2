// What "hearth-orchestrator/cdk" exports. Every name here is kept in every later release.
export { Hearth, type HearthProps } from "./hearth.ts";
