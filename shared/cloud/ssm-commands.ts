import { GetParameterCommand } from "@aws-sdk/client-ssm";
import type { SsmAction } from "./actions.ts";

export { SSMClient as Client } from "@aws-sdk/client-ssm";

export const COMMANDS = { GetParameter: GetParameterCommand } satisfies Record<SsmAction, unknown>;
