import { InvokeCommand, LambdaClient, type LambdaClientConfig } from "@aws-sdk/client-lambda";
import { CloudError } from "../shared/cloud/cloud-error.ts";
import type { Relays } from "../shared/hosts/relay.ts";

/** Invokes the relay without waiting. Lambda queues the payload of such a call, so it holds keys only. */
export function lambdaDispatch(functionName: string, config: LambdaClientConfig): Relays["dispatch"] {
  const lambda = new LambdaClient(config);
  return async (key) => {
    const input = { FunctionName: functionName, InvocationType: "Event", Payload: JSON.stringify(key) } as const;
    await lambda.send(new InvokeCommand(input)).catch(({ name }: Error) => {
      throw new CloudError(name, `The call to Hearth's relay failed with ${name}.`, "unknown");
    });
  };
}
