import type { Batch } from "../../shared/engine/ports.ts";
import { connect } from "../aws-ports.ts";
import type { Task } from "../task.ts";
import { createWorkerHandler } from "./handler.ts";

let machineArn: string | undefined;

const { ports } = connect(() => {
  if (machineArn === undefined) throw new Error("The state machine has not said what its ARN is.");
  return machineArn;
});
const work = createWorkerHandler(ports);

/** The machine sends its ARN with each batch, so that the worker can start the executions of child stacks. */
export const handler: Task<Batch & { readonly machine?: string }, void> = ({ machine, ...batch }, context) => {
  machineArn = machine;
  return work(batch, context);
};
