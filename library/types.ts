// The library's promises. They import nothing, so that no change inside Hearth can alter them unnoticed.

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export interface TemplateOptions {
  /** Paths of environment files, merged in order. */
  readonly environments?: readonly string[];
  /** Values of parameters or inputs. They beat those of the environments. */
  readonly parameters?: { readonly [name: string]: Json };
}

export interface DeployOptions extends TemplateOptions {
  readonly tags?: readonly string[];
  readonly timeoutMinutes?: number;
  /** Undoes the operation if it fails. */
  readonly rollback?: boolean;
}

export interface Diagnostic {
  /** `unsupported` marks what is well formed but cannot be deployed on AWS. */
  readonly severity: "error" | "unsupported" | "warning";
  /** Stable, in PascalCase. */
  readonly code: string;
  readonly message: string;
  readonly file: string;
  /** Counted from 1, like `column`. */
  readonly line: number;
  readonly column: number;
  /** The resources that lead to a nested template, outermost first. */
  readonly path?: readonly string[];
}

export interface Validation {
  /** No diagnostic is an error. One that is `unsupported` still prevents a deployment. */
  readonly valid: boolean;
  /** Null if the file could not be read as a template. */
  readonly dialect: string | null;
  readonly resources: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface Stack {
  readonly id: string;
  readonly stack_name: string;
  readonly description: string | null;
  /** An action and its state, such as `CREATE_COMPLETE`. */
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly creation_time: string;
  readonly updated_time: string | null;
  readonly tags: readonly string[] | null;
  /** Left out of a list, like `outputs`. */
  readonly parameters?: { readonly [name: string]: Json };
  readonly outputs?: readonly {
    readonly output_key: string;
    readonly output_value: Json;
    readonly output_error?: string;
  }[];
}

export interface StackResource {
  readonly resource_name: string;
  readonly resource_type: string;
  readonly resource_status: string;
  readonly physical_resource_id: string | null;
}

export interface StackEvent {
  readonly id: string;
  readonly event_time: string;
  readonly resource_name: string;
  readonly resource_status: string;
  readonly resource_status_reason: string | null;
  readonly physical_resource_id: string | null;
}
