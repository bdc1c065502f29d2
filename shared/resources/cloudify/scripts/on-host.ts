import { connectToHost, noHost } from "../connection.ts";
import { labelOf } from "../node-schema.ts";
import type { Task } from "../task.ts";
import { runJob } from "./job.ts";
import { findScript, scriptWork } from "./script.ts";

/** A script, packaged or inline, on the Compute that contains the instance. */
export const scriptOnHost: Task = {
  names: ["script_runner.tasks.run"],
  keepsTime: true,

  check(context, { name, inputs, executor, side }, { host, files }) {
    const script = findScript(context, name, inputs, (path) => files.get(path));
    if (side !== "target" && host === undefined) throw context.unsupported(noHost(name));
    if (executor === "central_deployment_agent") {
      throw context.unsupported(
        `${labelOf(name)} runs ${script?.name ?? "a script"} on the manager, which Hearth does not have. Give it the executor host_agent, or use fabric's run_script.`,
      );
    }
  },

  async run(turn) {
    const work = scriptWork(turn);
    runJob(turn, await connectToHost(turn), work);
  },
};
