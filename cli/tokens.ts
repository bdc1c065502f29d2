import type { ValueMap } from "../shared/template/value.ts";
import { fieldsOf } from "./api-types.ts";
import { Failure } from "./failure.ts";
import { type Answer, ApiFailure, bodyOf, type Request, send, tokenFromEnvironment } from "./http.ts";

const COMMAND_TOKEN_SECONDS = 15 * 60;

export interface Grant {
  readonly project: string;
  readonly role: string;
  readonly ttl_seconds: number | undefined;
}

export function projectIn(endpoint: string): string {
  return decodeURIComponent(endpoint.slice(endpoint.lastIndexOf("/") + 1));
}

export async function mint(endpoint: string, grant: Grant): Promise<{ token: string; raw: ValueMap }> {
  return fieldsOf(bodyOf(await callTokens(endpoint, "POST", "", JSON.stringify(grant))));
}

/** A short-lived token that is kept only in memory. */
export async function mintForThisCommand(endpoint: string): Promise<string> {
  const grant = { project: projectIn(endpoint), role: "deployer", ttl_seconds: COMMAND_TOKEN_SECONDS };
  return (await mint(endpoint, grant)).token;
}

/** Calls a route under `/tokens`, with HEARTH_TOKEN if it is set, or else with an AWS signature. */
export async function callTokens(
  endpoint: string,
  method: Request["method"],
  rest: string,
  body?: string,
): Promise<Answer> {
  const url = new URL("../tokens", endpoint).href + rest;
  const token = tokenFromEnvironment();
  const headers = { "content-type": "application/json", ...(token && { "x-auth-token": token }) };
  const request = { method, headers, body };
  try {
    // The credential providers are slow to load, and most commands never need them.
    return await send(url, token ? request : await (await import("./sigv4.ts")).signed(url, request));
  } catch (error) {
    if (!(error instanceof ApiFailure && [401, 403].includes(error.status))) throw error;
    const message = token
      ? "HEARTH_TOKEN cannot manage tokens here. Unset it to sign with your AWS credentials."
      : `HEARTH_TOKEN is not set, and the server refused your AWS credentials. They need execute-api:Invoke on ${method} /tokens. For "hearth serve", set the HEARTH_TOKEN that it printed.`;
    throw new Failure(message, error.exitCode);
  }
}
