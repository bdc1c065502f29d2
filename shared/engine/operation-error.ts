/** A request that does not fit the stack as it stands. `type` is the name that Heat's clients know it by. */
export class OperationError extends Error {
  constructor(
    readonly type:
      | "StackExists"
      | "StackInUse"
      | "ActionInProgress"
      | "NotSupported"
      | "EntityNotFound"
      | "ResourceActionNotSupported"
      | "InvalidSignal"
      | "TooManyRequests",
    message: string,
  ) {
    super(message);
  }
}
