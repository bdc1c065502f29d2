import type { Diagnostic } from "./types.ts";

/** A request that could not be made, or that the server turned down. */
export class HearthError extends Error {
  override readonly name: string = "HearthError";
  /** What is wrong with the template or its parameters, if they are the cause. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(message: string, diagnostics: readonly Diagnostic[] = []) {
    super(message);
    this.diagnostics = diagnostics;
  }
}
