import { AsyncLocalStorage } from "node:async_hooks";

export type LogFields = Readonly<Record<string, unknown>> & {
  /** The id of a root stack. */
  readonly stack?: string;
  readonly operation?: string;
  /** What the API's caller was told in `x-openstack-request-id`. */
  readonly requestId?: string;
  /** Makes the line an ERROR. */
  readonly error?: unknown;
};

export type Log = (message: string, fields?: LogFields) => void;

/** The messages that metrics count. */
export const COUNTED = {
  OperationsFailed: "An operation failed",
  OperationsResumed: "An operation was resumed",
} as const;

const GUEST_SECRET = /(?<=[0-9a-f-]{36}\.\d{1,12}\.)[0-9a-f]{48}/g;
const context = new AsyncLocalStorage<LogFields>();

/** Whatever `work` logs, however deep, has these fields, and none of an outer context's. */
export function withLogFields<Result>(fields: LogFields, work: () => Result): Result {
  return context.run(fields, work);
}

/** Writes a line of JSON for each message. `timestamp` and `level` are named as Lambda names its own. */
export function jsonLog(writeLine: (line: string) => void): Log {
  return (message, { error, ...fields } = {}) => {
    const line = JSON.stringify({
      timestamp: new Date().toISOString(),
      level: error === undefined ? "INFO" : "ERROR",
      message,
      ...context.getStore(),
      ...fields,
      // An error's other properties may hold the request that it came from.
      error: error instanceof Error ? error.stack : error,
    });
    writeLine(line.replace(GUEST_SECRET, "******"));
  };
}
