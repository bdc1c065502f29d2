import middy from "@middy/core";
import type { Context } from "aws-lambda";
import type { Ports } from "../shared/engine/ports.ts";

export type Task<Input, Output> = (input: Input, context: Context) => Promise<Output>;

/**
 * A Lambda handler whose errors go to the log and no further. Step Functions keeps whatever a task throws in an
 * execution history that more people can read, and an error may quote a template.
 */
export function task<Input, Output>(
  name: string,
  log: Ports["log"],
  run: (input: Input) => Promise<Output>,
): Task<Input, Output> {
  return middy<Input, Output>()
    .onError((request) => {
      log(`${name} failed`, { input: request.event, error: request.error?.stack ?? String(request.error) });
      // Not thrown, because middy would attach the original to it.
      request.error = new Error(`${name} failed. Its log has the cause.`);
    })
    .handler((input: Input) => run(input));
}
