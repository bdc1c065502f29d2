import { setTimeout as sleep } from "node:timers/promises";
import { type Diagnostic, Refusal } from "../shared/template/diagnostics.ts";
import { parseJson } from "../shared/template/json.ts";
import type { Value } from "../shared/template/value.ts";
import { EXIT, Failure, hasCode, messageOf } from "./failure.ts";

const TIMEOUT_MS = 60_000;
const RETRY_DELAYS_MS = [250, 1000, 4000];
const LONGEST_RETRY_MS = 30_000;
const THROTTLED = 429;
const BUSY_STATUSES = [502, 503, 504];
const DROPPED_CONNECTION = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];

/** The server carries out a request with this header once, however often it arrives. */
export const IDEMPOTENCY_KEY = "idempotency-key";

export interface Request {
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
}

export interface Answer {
  readonly status: number;
  readonly location: string | null;
  readonly retryAfter: string | null;
  readonly text: string;
}

interface ErrorBody {
  readonly error?: { readonly type?: string; readonly message?: string; readonly diagnostics?: Diagnostic[] };
  /** API Gateway's own answers have only this. */
  readonly message?: string;
}

export class ApiFailure extends Failure {
  constructor(
    message: string,
    readonly status: number,
    readonly type: string | undefined,
  ) {
    super(message, status === 401 || status === 403 ? EXIT.noAccess : EXIT.failed);
  }
}

export function endpointFromEnvironment(): string {
  return checkedEndpoint(process.env.HEARTH_ENDPOINT);
}

/** The project's URL, `https://host/v1/{project}`, without a final slash. */
export function checkedEndpoint(given: string | undefined): string {
  const endpoint = given?.trim().replace(/\/+$/, "");
  if (!endpoint) {
    throw new Failure(
      'HEARTH_ENDPOINT is not set. Set it to your server\'s URL, start one with "hearth serve --sandbox", or add --local to do without.',
      EXIT.noAccess,
    );
  }
  if (!URL.canParse(endpoint) || !/^https?:\/\/[^?#@]+\/v1\/[^/?#]+$/.test(endpoint)) {
    throw new Failure("HEARTH_ENDPOINT must look like https://HOST/v1/PROJECT.", EXIT.noAccess);
  }
  return endpoint;
}

export function tokenFromEnvironment(): string | undefined {
  return checkedToken(process.env.HEARTH_TOKEN);
}

export function checkedToken(given: string | undefined): string | undefined {
  const token = given?.trim();
  // fetch would quote a token that cannot be a header in its error.
  if (token && !/^[ -~]+$/.test(token)) {
    throw new Failure("HEARTH_TOKEN must be one line of printable ASCII characters.", EXIT.noAccess);
  }
  return token || undefined;
}

/** An error answer is thrown. */
export async function send(url: string, request: Request): Promise<Answer> {
  const answer = await sendWithRetries(url, request).catch((error) => {
    const cause = causeOf(error);
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    throw new Failure(
      `Cannot reach ${new URL(url).origin} (${reason}). Check HEARTH_ENDPOINT, and that the server is running.`,
      EXIT.noAccess,
    );
  });
  if (answer.status >= 400) throw errorIn(answer, url);
  return answer;
}

export function bodyOf(answer: Answer): Value {
  try {
    return parseJson(answer.text);
  } catch {
    throw new Failure(
      "The server's answer is not JSON. Check that HEARTH_ENDPOINT names a Hearth server.",
      EXIT.noAccess,
    );
  }
}

/** A throttled request was not carried out. After any other hitch, only one that is safe to repeat is retried. */
async function sendWithRetries(url: string, request: Request): Promise<Answer> {
  const isRepeatable = request.method === "GET" || IDEMPOTENCY_KEY in request.headers;
  for (const delay of RETRY_DELAYS_MS) {
    let asked = 0;
    try {
      const answer = await sendOnce(url, request);
      if (answer.status !== THROTTLED && !(isRepeatable && BUSY_STATUSES.includes(answer.status))) return answer;
      asked = Math.min(Number(answer.retryAfter) * 1000 || 0, LONGEST_RETRY_MS);
    } catch (error) {
      if (!isRepeatable || !hasCode(causeOf(error), ...DROPPED_CONNECTION)) throw error;
    }
    await sleep(Math.max(delay, asked));
  }
  return sendOnce(url, request);
}

async function sendOnce(url: string, request: Request): Promise<Answer> {
  // A redirect is never followed, so the token goes nowhere but to the endpoint.
  const response = await fetch(url, { ...request, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  const { status, headers } = response;
  return {
    status,
    location: headers.get("location"),
    retryAfter: headers.get("retry-after"),
    text: await response.text(),
  };
}

function causeOf(error: unknown): unknown {
  return (error instanceof Error && error.cause) || error;
}

function errorIn({ status, text }: Answer, url: string): Error {
  const { error, message } = errorBodyIn(text);
  if (error?.diagnostics?.length) return new Refusal(error.diagnostics);
  const fallback = `${new URL(url).origin} answered ${status}${message ? ` (${message})` : ""}.`;
  const hint = status === 404 ? " Check HEARTH_ENDPOINT." : "";
  return new ApiFailure(error?.message ?? fallback + hint, status, error?.type);
}

function errorBodyIn(text: string): ErrorBody {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
