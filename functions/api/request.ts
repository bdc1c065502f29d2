import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type * as z from "zod";
import type { Ports } from "../../shared/engine/ports.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Role, Tokens } from "../../shared/store/tokens.ts";
import { TemplateError } from "../../shared/template/diagnostics.ts";
import { parseJson } from "../../shared/template/json.ts";
import { isMap, kindOf, type Value, type ValueMap } from "../../shared/template/value.ts";
import { ApiError, badRequest } from "./errors.ts";
import { Query } from "./query.ts";

export interface Services {
  readonly ports: Ports;
  readonly tokens: Tokens;
  /** Accepted as a deployer of every project, and for making tokens. */
  readonly fixedToken?: string;
}

export interface Request extends Services {
  readonly event: APIGatewayProxyEventV2;
  readonly query: Query;
  /** The scheme and host that the client used. */
  readonly origin: string;
}

/** A request under `/v1/{project}`, from a caller who may make it. */
export interface ProjectRequest extends Request {
  readonly project: string;
  readonly role: Role;
  /** The absolute URL of `/v1/{project}`. */
  readonly endpoint: string;
}

export function toRequest(services: Services, event: APIGatewayProxyEventV2): Request {
  const { host = event.requestContext.domainName, "x-forwarded-proto": scheme = "https" } = event.headers;
  return { ...services, event, query: new Query(event.rawQueryString), origin: `${scheme}://${host}` };
}

export function projectEndpoint({ origin }: Request, project: string): string {
  return `${origin}/v1/${encodeURIComponent(project)}`;
}

export function pathParameter({ event }: Request, name: string): string {
  const text = event.pathParameters?.[name];
  if (text === undefined) throw new Error(`The route has no parameter "${name}".`);
  try {
    return decodeURIComponent(text);
  } catch {
    throw badRequest(`The ${name} in the path is not valid percent-encoded UTF-8.`);
  }
}

export function refuseLargeBody(event: APIGatewayProxyEventV2, limit: number = LIMITS.requestBytes): void {
  if (Buffer.byteLength(event.body ?? "", encodingOf(event)) <= limit) return;
  throw new ApiError(413, "RequestLimitExceeded", `The request is larger than ${limit} bytes.`);
}

/** The schema sees an object whose fields are Values: integers are `bigint`, and maps are `Map`. */
export function readBody<T>(request: Request, schema: z.ZodType<T>): T {
  const body = parseBody(request);
  if (!isMap(body)) throw badRequest(`The request's body must be a JSON object, not ${kindOf(body)}.`);
  return checkFields(body, schema);
}

export function checkFields<T>(fields: ValueMap, schema: z.ZodType<T>, prefix = ""): T {
  const { data, error } = schema.safeParse(Object.fromEntries(fields));
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => `${prefix}${path.join(".")} ${message}`.trim());
  throw badRequest(faults.slice(0, 20).join("\n"));
}

export function parseBody({ event }: Request): Value {
  if (!event.body) throw badRequest("The request needs a JSON object as its body.");
  const text = decode(Buffer.from(event.body, encodingOf(event)));
  try {
    return parseJson(text);
  } catch (error) {
    throw error instanceof TemplateError ? badRequest(`The request's body cannot be read. ${error.message}`) : error;
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw badRequest("The request's body is not UTF-8.");
  }
}

function encodingOf(event: APIGatewayProxyEventV2): BufferEncoding {
  return event.isBase64Encoded ? "base64" : "utf8";
}
