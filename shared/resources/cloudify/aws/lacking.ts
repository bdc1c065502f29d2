import type { Context } from "../../context.ts";
import { labelOf } from "../node-schema.ts";
import type { Task } from "../task.ts";

/** For a function of the AWS plugin that Hearth does not have, a task that refuses it with advice that fits. */
export function lackingAwsTask(task: string): Task | undefined {
  if (!task.startsWith("cloudify_aws.")) return undefined;
  const refuse = (context: Context, operation: string, [type]: readonly string[]): never => {
    throw context.unsupported(
      `${labelOf(operation)} of ${type} is implemented by ${task}, which Hearth does not have. Of AWS it makes EC2 instances, their networks, keys and volumes. Make the rest by other means, and pass its ids as inputs.`,
    );
  };
  return {
    names: [task],
    check: (context, { name }, { types }) => refuse(context, name, types),
    run: ({ context, operation, self }) => refuse(context, operation, self.types),
  };
}
