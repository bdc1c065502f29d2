/** A resource in a dependency graph, as `graph --json` prints it. */
export interface GraphNode {
  readonly name: string;
  readonly type: string;
  /** Only a deployed resource has one. */
  readonly status?: string;
  /** The names of others in its own stack. */
  readonly depends_on: readonly string[];
  /** Those of the stack that is nested behind it. */
  readonly resources: readonly GraphNode[];
}
