import { STATUS_CODES } from "node:http";
import { CloudError } from "../../shared/cloud/cloud-error.ts";
import { OperationError } from "../../shared/engine/operation-error.ts";
import { Refusal } from "../../shared/template/diagnostics.ts";
import type { Reply } from "./reply.ts";
import { diagnosticsView } from "./views/common.ts";

/** A request that is answered with an error. `type` is Heat's name for it. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export function badRequest(message: string): ApiError {
  return new ApiError(400, "HTTPBadRequest", message);
}

export function unauthorized(message: string): ApiError {
  return new ApiError(401, "Unauthorized", message);
}

type Entity =
  | "Stack"
  | "Resource"
  | "Resource Type"
  | "Event"
  | "Secret"
  | "Snapshot"
  | "Token"
  | "Server"
  | "Software Config"
  | "Software Deployment";

export function entityNotFound(entity: Entity, name: string, hint = ""): ApiError {
  return new ApiError(404, "EntityNotFound", `The ${entity} (${name}) could not be found.${hint}`);
}

const OPERATION_STATUS: Readonly<Record<OperationError["type"], number>> = {
  StackExists: 409,
  StackInUse: 409,
  ActionInProgress: 409,
  NotSupported: 400,
  EntityNotFound: 404,
  ResourceActionNotSupported: 400,
  InvalidSignal: 400,
  TooManyRequests: 429,
};

/** Undefined for an error that was not meant for the caller's eyes. */
export function replyToError(error: unknown): Reply | undefined {
  if (error instanceof ApiError) return errorReply(error.status, error.type, error.message);
  if (error instanceof OperationError) return errorReply(OPERATION_STATUS[error.type], error.type, error.message);
  if (error instanceof CloudError) {
    return errorReply(error.outcome === "refused" ? 502 : 503, "CloudError", error.message);
  }
  if (error instanceof Refusal) {
    return errorReply(400, "StackValidationFailed", error.message, diagnosticsView(error.diagnostics));
  }
  return undefined;
}

export function errorReply(code: number, type: string, message: string, diagnostics?: Reply["body"]): Reply {
  const error = { type, message, traceback: null, diagnostics };
  return { status: code, body: { code, title: STATUS_CODES[code], explanation: message, error } };
}
