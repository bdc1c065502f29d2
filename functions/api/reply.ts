import { gzipSync } from "node:zlib";
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";
import { stringifyJson } from "../../shared/template/json.ts";
import type { Plain } from "../../shared/template/value.ts";

/** Lambda refuses an answer over 6 MB, and Heat's clients expect all of a stack's resources in one. */
const COMPRESS_FROM_CHARACTERS = 256 * 1024;

export interface Reply {
  /** @default 200 */
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Plain;
}

export function toResult(reply: Reply, event: APIGatewayProxyEventV2): APIGatewayProxyStructuredResultV2 {
  const statusCode = reply.status ?? 200;
  const common = { "cache-control": "no-store", ...reply.headers };
  if (reply.body === undefined) return { statusCode, headers: common };
  const headers = { ...common, "content-type": "application/json", "x-content-type-options": "nosniff" };
  const body = stringifyJson(reply.body);
  if (body.length < COMPRESS_FROM_CHARACTERS || !event.headers["accept-encoding"]?.includes("gzip")) {
    return { statusCode, headers, body };
  }
  return {
    statusCode,
    headers: { ...headers, "content-encoding": "gzip" },
    body: gzipSync(body).toString("base64"),
    isBase64Encoded: true,
  };
}
