import { InvokeCommand, LambdaClient, type LambdaClientConfig } from "@aws-sdk/client-lambda";
import { HOST_CALL_MS, type HostReply, type Hosts } from "../shared/hosts/hosts.ts";

/** Leaves the host worker time for a cold start. */
const REQUEST_TIMEOUT_MS = HOST_CALL_MS + 4000;

/** Invokes the host worker and waits. Lambda neither queues nor logs the payload of such a call. */
export function lambdaHosts(functionName: string, config: LambdaClientConfig = {}): Hosts {
  const lambda = new LambdaClient({
    maxAttempts: 1,
    requestHandler: { requestTimeout: REQUEST_TIMEOUT_MS, throwOnRequestTimeout: true },
    ...config,
  });
  return async (request) => {
    try {
      const command = new InvokeCommand({ FunctionName: functionName, Payload: JSON.stringify(request) });
      const { FunctionError, Payload } = await lambda.send(command);
      if (FunctionError || !Payload) return { state: "interrupted", reason: "The host worker failed; see its log." };
      return JSON.parse(Payload.transformToString()) as HostReply;
    } catch (error) {
      const { name } = error as Error;
      const state = name === "TooManyRequestsException" ? "unreachable" : "interrupted";
      return { state, reason: `The call to the host worker failed with ${name}.` };
    }
  };
}
