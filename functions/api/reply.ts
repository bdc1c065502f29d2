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
  /** In place of a JSON body. */
  readonly file?: { readonly type: string; readonly text: string };
}

export function toResult(reply: Reply, event: APIGatewayProxyEventV2): APIGatewayProxyStructuredResultV2 {
  const statusCode = reply.status ?? 200;
  const common = { "cache-control": "no-store", ...reply.headers };
  if (reply.body === undefined && !reply.file) return { statusCode, headers: common };
  const { type, text: body } = reply.file ?? { type: "application/json", text: stringifyJson(reply.body) };
  const headers = { ...common, "content-type": type, "x-content-type-options": "nosniff" };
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
