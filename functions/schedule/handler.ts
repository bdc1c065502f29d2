import type { Cursor, Ports, Round } from "../../shared/engine/ports.ts";
import { schedule } from "../../shared/engine/schedule.ts";
import { type Task, task } from "../task.ts";

export function createScheduleHandler(ports: Ports): Task<Cursor, Round> {
  return task("Schedule", ports.log, (cursor: Cursor) => schedule(ports, cursor));
}
