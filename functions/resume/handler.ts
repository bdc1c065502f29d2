import type { Ports } from "../../shared/engine/ports.ts";
import { resume } from "../../shared/engine/resume.ts";
import { type Task, task } from "../task.ts";

/** The event only says that it is time to look: the table says which stacks need an execution. */
export function createResumeHandler(ports: Ports): Task<unknown, void> {
  return task("Resume", ports.log, () => resume(ports));
}
