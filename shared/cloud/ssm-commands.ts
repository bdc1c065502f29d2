import { GetCommandInvocationCommand, GetParameterCommand, SendCommandCommand } from "@aws-sdk/client-ssm";
import type { SsmAction } from "./actions.ts";

export { SSMClient as Client } from "@aws-sdk/client-ssm";

export const COMMANDS = {
  GetCommandInvocation: GetCommandInvocationCommand,
  GetParameter: GetParameterCommand,
  SendCommand: SendCommandCommand,
} satisfies Record<SsmAction, unknown>;
