import type { OutputRecord, ResourceRecord } from "../engine/state.ts";
import type { Bundle } from "../template/bundle.ts";
import type { Diagnostic } from "../template/diagnostics.ts";
import type { Progress } from "./part.ts";

/** The kind of part whose id is that of a stack which it deploys. */
export const CHILD_STACK = "stack.child";

/** Another root stack, as it stands. */
export interface OtherStack {
  readonly id: string;
  readonly name: string;
  readonly outputs: readonly OutputRecord[];
  readonly resources: readonly ResourceRecord[];
}

/** What a stack that another deploys should be. */
export interface ChildRequest {
  readonly name: string;
  /** Takes the first free of `<name>-0`, `<name>-1` and so on. */
  readonly numbered: boolean;
  readonly tags: readonly string[];
  readonly timeoutMinutes: number | undefined;
  readonly secretParameters: readonly string[];
  /** The same for the same template and parameters. */
  readonly digest: string;
  /** Called only when there is something to deploy. */
  bundle(): Promise<Bundle>;
}

/**
 * The project's other root stacks, as one of them sees them. A `token` is that of the part that asks. Whatever changes
 * something is safe to repeat, and a refusal is a CloudError.
 */
export interface Stacks {
  named(name: string): Promise<OtherStack | undefined>;
  withId(id: string): Promise<OtherStack | undefined>;
  /** What was last sent for the oldest stack with this tag, or else for the stack of this name. */
  bundleOf(tag: string, name: string): Promise<Bundle | undefined>;
  /** The files that were sent with this stack. */
  ownFiles(): Promise<Bundle["files"]>;
  /** The stacks that use this one. */
  dependants(): Promise<readonly Pick<OtherStack, "id" | "name">[]>;
  /** Rehearses a child with no cloud to ask. Its parameters may hold unknowns. */
  check(request: ChildRequest): Promise<readonly Diagnostic[]>;

  /** The id that `create` gives for this token, whether or not it has been called. */
  childId(token: string): string;
  create(token: string, request: ChildRequest): Promise<string>;
  /** Done once the child is complete as requested. A failure is tried again once in each operation. */
  converge(token: string, id: string, request: ChildRequest): Promise<Progress<OtherStack>>;
  delete(id: string): Promise<Progress<undefined>>;
  setSuspended(id: string, suspended: boolean): Promise<Progress<undefined>>;
  /** Says what is wrong with a stack, if anything. */
  observe(id: string): Promise<Progress<readonly string[]>>;
  /** Deploys a stack again as it is, once for each token. */
  redeploy(token: string, name: string): Promise<Progress<undefined>>;

  /** Keeps a stack from being deleted for as long as the part exists. Done once the stack has been deployed. */
  hold(token: string, name: string): Promise<Progress<OtherStack>>;
  release(token: string, name: string): Promise<void>;
}
