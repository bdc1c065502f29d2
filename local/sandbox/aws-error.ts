/** An error response, shaped as the SDK throws one. */
export class AwsError extends Error {
  readonly $fault: "client" | "server";
  readonly $metadata: { readonly httpStatusCode: number };

  constructor(code: string, message: string, httpStatusCode = 400) {
    super(message);
    this.name = code;
    this.$fault = httpStatusCode >= 500 ? "server" : "client";
    this.$metadata = { httpStatusCode };
  }
}

export function refuse(code: string, message: string): never {
  throw new AwsError(code, message);
}

export function invalidValue(parameter: string, value: unknown, reason: string): never {
  refuse("InvalidParameterValue", `Value (${value}) for parameter ${parameter} is invalid. ${reason}`);
}

export function missing(parameter: string): never {
  refuse("MissingParameter", `The request must contain the parameter ${parameter}`);
}

export function hasDependencies(noun: string, id: string): never {
  refuse("DependencyViolation", `The ${noun} '${id}' has dependencies and cannot be deleted.`);
}
