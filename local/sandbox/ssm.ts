import type { GetParameterResult } from "@aws-sdk/client-ssm";
import { action, text } from "./action.ts";
import { refuse } from "./aws-error.ts";
import { IMAGES } from "./stock-images.ts";

export const ssmActions = {
  GetParameter: action({ Name: text }, (account, { Name }): GetParameterResult => {
    const image =
      IMAGES.find((one) => one.parameters.includes(Name)) ??
      refuse("ParameterNotFound", `Parameter ${Name} not found.`);
    const ARN = `arn:aws:ssm:${account.region}::parameter${Name}`;
    return { Parameter: { Name, ARN, Type: "String", DataType: "text", Version: 1, Value: image.id } };
  }),
};
