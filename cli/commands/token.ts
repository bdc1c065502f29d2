import type { ValueMap } from "../../shared/template/value.ts";
import { fieldsOf } from "../api-client.ts";
import { Failure } from "../failure.ts";
import { ApiFailure, bodyOf, endpointFromEnvironment, type Request, send, tokenFromEnvironment } from "../http.ts";
import { signed } from "../sigv4.ts";
import { printJson, stdout } from "../terminal.ts";

interface TokenOptions {
  readonly project?: string;
  readonly role: string;
  readonly ttl?: number;
  readonly json?: boolean;
}

const ADVICE = {
  token: "HEARTH_TOKEN cannot make tokens here. Unset it to sign with your AWS credentials.",
  aws: 'Your AWS credentials need execute-api:Invoke on POST /tokens. For "hearth serve", set its HEARTH_TOKEN.',
};

export async function token({ project, role, ttl, json }: TokenOptions): Promise<void> {
  const endpoint = endpointFromEnvironment();
  const url = new URL("../tokens", endpoint).href;
  const ownProject = decodeURIComponent(endpoint.slice(endpoint.lastIndexOf("/") + 1));
  const body = JSON.stringify({ project: project ?? ownProject, role, ttl_seconds: ttl });
  const current = tokenFromEnvironment();
  const headers = { "content-type": "application/json", ...(current && { "x-auth-token": current }) };
  const request: Request = { method: "POST", headers, body };
  const answer = await send(url, current ? request : await signed(url, request)).catch((error) => {
    if (!(error instanceof ApiFailure && [401, 403].includes(error.status))) throw error;
    throw new Failure(`The server refused to make a token. ${current ? ADVICE.token : ADVICE.aws}`, error.exitCode);
  });
  const minted = fieldsOf<{ token: string; raw: ValueMap }>(bodyOf(answer));
  if (json) printJson(minted.raw);
  else stdout.line(minted.token);
}
