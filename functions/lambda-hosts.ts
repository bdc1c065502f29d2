import { InvokeCommand, LambdaClient, type LambdaClientConfig } from "@aws-sdk/client-lambda";
import { type HostReply, type Hosts, timeAllowedMs } from "../shared/hosts/hosts.ts";

/** Leaves the host worker time for a cold start. */
const MARGIN_MS = 4000;

/** Invokes the host worker and waits. Lambda neither queues nor logs the payload of such a call. */
export function lambdaHosts(functionName: string, config: LambdaClientConfig = {}): Hosts {
  const lambda = new LambdaClient({
    maxAttempts: 1,
    requestHandler: { throwOnRequestTimeout: true },
    ...config,
  });
  return async (request) => {
    try {
      const command = new InvokeCommand({ FunctionName: functionName, Payload: JSON.stringify(request) });
      const { FunctionError, Payload } = await lambda.send(command, {
        requestTimeout: timeAllowedMs(request) + MARGIN_MS,
      });
      if (FunctionError || !Payload) return { state: "interrupted", reason: "The host worker failed; see its log." };
      return JSON.parse(Payload.transformToString()) as HostReply;
    } catch (error) {
      const { name } = error as Error;
      const state = name === "TooManyRequestsException" ? "unreachable" : "interrupted";
      return { state, reason: `The call to the host worker failed with ${name}.` };
    }
  };
}
