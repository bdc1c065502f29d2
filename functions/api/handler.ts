import middy from "@middy/core";
import httpRouterHandler, { type Method } from "@middy/http-router";
import type { Context, APIGatewayProxyEventV2 as Event, APIGatewayProxyStructuredResultV2 as Result } from "aws-lambda";
import { isStackId, rootIdOf } from "../../shared/engine/stack-id.ts";
import { withLogFields } from "../../shared/log.ts";
import { errorReply, replyToError } from "./errors.ts";
import { withoutGuestToken } from "./guest.ts";
import { type Reply, toResult } from "./reply.ts";
import { refuseLargeBody, type Services, toRequest } from "./request.ts";
import type { Route } from "./route.ts";
import { methodsOf, ROUTES } from "./route-table.ts";

const METHODS: readonly Method[] = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HEAD"];

const UNKNOWN_ROUTE: Route = {
  method: "ANY",
  path: "/{proxy+}",
  handle: () => ({ status: 404, body: { code: 404, title: "Not Found", explanation: "Hearth has no such route." } }),
};

/** Heat's v1 API, for API Gateway's HTTP API events in payload format 2.0. */
export function createApiHandler(services: Services): (event: Event, context?: Context) => Promise<Result> {
  const routes = [...withWrongMethods(), UNKNOWN_ROUTE].map(({ method, path, handle }) => ({
    method,
    path,
    handler: async (event: Event): Promise<Result> => toResult(await handle(toRequest(services, event)), event),
  }));
  const handler = middy<Event, Result>()
    .before((request) => {
      refuseLargeBody(request.event);
      request.event = withEncodedPath(request.event);
    })
    .onError((request) => {
      const { error, event } = request;
      request.response = toResult(replyToError(error) ?? unexpected(services, event, error), event);
    })
    .handler(httpRouterHandler<Event, Result>(routes));
  return async (event, context) => {
    const { requestId } = event.requestContext;
    const result = await withLogFields({ requestId }, () => handler(event, context as Context));
    return { ...result, headers: { ...result.headers, "x-openstack-request-id": requestId } };
  };
}

/**
 * Routes and links go by the encoded path. `hearth serve` gives it as it was sent, but an HTTP API decodes even
 * `rawPath`, so whatever cannot stand in an encoded path is encoded again.
 */
function withEncodedPath(event: Event): Event {
  const rawPath = event.rawPath.replace(/%(?![\da-f]{2})|[^!-~]+|[?#]/gi, encodeURIComponent);
  const http = { ...event.requestContext.http, path: rawPath };
  return { ...event, rawPath, pathParameters: undefined, requestContext: { ...event.requestContext, http } };
}

/** Each path's refusals come right after its routes, or `DELETE /stacks/web/events` would take "events" for an id. */
function withWrongMethods(): Route[] {
  return [...new Set(ROUTES.map(({ path }) => path))].flatMap((path) => {
    const allowed = methodsOf(path);
    const refusals = METHODS.filter((method) => !allowed.includes(method)).map((method) => {
      const message = `Hearth does not support ${method} here, only ${allowed.join(", ")}.`;
      const reply = { ...errorReply(405, "HTTPMethodNotAllowed", message), headers: { allow: allowed.join(", ") } };
      return { method, path, handle: () => reply };
    });
    return [...ROUTES.filter((route) => route.path === path), ...refusals];
  });
}

function unexpected({ ports }: Services, { requestContext }: Event, error: Error | null | undefined): Reply {
  const { requestId, http } = requestContext;
  const path = withoutGuestToken(http.path);
  const id = http.path.split("/").find(isStackId);
  ports.log("A request failed", {
    requestId,
    stack: id && rootIdOf(id),
    method: http.method,
    path,
    error: error?.stack ?? String(error),
  });
  return errorReply(500, "InternalError", `The request failed. The server's log has the cause, under ${requestId}.`);
}
