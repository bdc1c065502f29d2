import type { Project } from "../resources/project.ts";
import type { Ports } from "./ports.ts";
import type { RootRecord } from "./state.ts";

/** The project as the steps and lookups of one root stack see it. */
export function projectOf(ports: Ports, root: RootRecord): Project {
  return { project: root.project, secrets: ports.secrets, stacks: {} };
}
