import middy from "@middy/core";
import type { Context } from "aws-lambda";
import type { Cursor, Ports } from "../shared/engine/ports.ts";
import { type LogFields, withLogFields } from "../shared/log.ts";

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
      log(`${name} failed`, { ...idsIn(request.event), error: request.error?.stack ?? String(request.error) });
      // Not thrown, because middy would attach the original to it.
      request.error = new Error(`${name} failed. Its log has the cause.`);
    })
    .handler((input: Input) => withLogFields(idsIn(input), () => run(input)));
}

function idsIn(input: unknown): LogFields {
  const { rootId, operationId } = (input ?? {}) as Partial<Cursor>;
  return { stack: rootId, operation: operationId };
}
