/** A row of a service's table of actions. It becomes one statement of the cloud worker's IAM policy. */
export interface Grant {
  readonly actions: readonly string[];
  /**
   * What follows the account in an ARN, or `*` for actions that cannot be limited. `{install}` is the install's name,
   * and `{bucketPrefix}` how the names of its stacks' buckets begin.
   */
  readonly on: readonly string[];
  /** Where the install's tag must be: in the call that creates the thing, or on the thing. */
  readonly tagged?: "request" | "resource";
  /** The thing must belong to this account, which the ARN of a global one does not say. */
  readonly inAccount?: boolean;
  /** Further condition keys, each with the values that it may have. */
  readonly when?: Readonly<Record<string, readonly string[]>>;
  /** IAM's names for the actions, where those differ from the API's. */
  readonly permissions?: readonly string[];
}

export interface ServiceTable {
  /** The service's name in IAM actions and in ARNs. */
  readonly prefix: string;
  /** Its ARNs name no region or account. */
  readonly global?: boolean;
  readonly grants: readonly Grant[];
}

export type ActionOf<Table extends ServiceTable> = Table["grants"][number]["actions"][number];
