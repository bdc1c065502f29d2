import type { Ports } from "../../shared/engine/ports.ts";
import { resume } from "../../shared/engine/resume.ts";
import { type Task, task } from "../task.ts";

type Event = { readonly "detail-type"?: string };

/** The event only says that it is time to look: the table says which stacks need an execution. */
export function createResumeHandler(ports: Ports, onTimer?: () => Promise<void>): Task<Event, void> {
  return task("Resume", ports.log, async (event: Event) => {
    await resume(ports);
    if (event["detail-type"] === "Scheduled Event") await onTimer?.();
  });
}
