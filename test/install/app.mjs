import { App, CfnOutput, Stack } from "aws-cdk-lib";
import { Hearth } from "hearth-orchestrator/cdk";

const stack = new Stack(new App(), "Hearth");
const hearth = new Hearth(stack, "Hearth");
new CfnOutput(stack, "Endpoint", { value: `${hearth.api.apiEndpoint}/v1/default` });
