import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { Sha256 } from "@smithy/core/checksum";
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from "@smithy/core/config";
import { SignatureV4 } from "@smithy/signature-v4";
import { EXIT, Failure, messageOf } from "./failure.ts";
import type { Request } from "./http.ts";

/** Signs a request to API Gateway with the AWS SDK's usual credentials. */
export async function signed(url: string, request: Request): Promise<Request> {
  const { protocol, host, hostname, pathname: path, searchParams } = new URL(url);
  // API Gateway wants its own region, which need not be the caller's default.
  const region =
    /\.execute-api\.([a-z0-9-]+)\.amazonaws\./.exec(hostname)?.[1] ??
    loadConfig(NODE_REGION_CONFIG_OPTIONS, NODE_REGION_CONFIG_FILE_OPTIONS);
  const signer = new SignatureV4({ service: "execute-api", region, credentials: defaultProvider(), sha256: Sha256 });
  try {
    const { headers } = await signer.sign({
      ...request,
      protocol,
      hostname,
      path,
      query: Object.fromEntries(searchParams),
      headers: { ...request.headers, host },
    });
    return { ...request, headers };
  } catch (error) {
    throw new Failure(
      `HEARTH_TOKEN is not set, and signing in with AWS credentials failed (${messageOf(error)}). Set HEARTH_TOKEN, or AWS_PROFILE, or AWS keys and AWS_REGION.`,
      EXIT.noAccess,
    );
  }
}
