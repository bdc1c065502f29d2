import type { Batch, Ports } from "../../shared/engine/ports.ts";
import { work } from "../../shared/engine/worker.ts";
import { type Task, task } from "../task.ts";

export function createWorkerHandler(ports: Ports): Task<Batch, void> {
  return task("The cloud worker", ports.log, (batch: Batch) => work(ports, batch));
}
