import { Annotations, Names, Token } from "aws-cdk-lib";
import type { Construct } from "constructs";

/** Alarms are told apart by the prefix `hearth/<install>/`, which goes into an IAM pattern. */
const REACHES_OTHERS = /[/*?]/;

/**
 * The name that marks what an install owns. The default is unique because a stack's name is, and it changes only when
 * the logical ids do. It is a literal, since the prefix of the install's buckets is a hash of it.
 */
export function installName(scope: Construct, given: string | undefined): string {
  if (given === undefined) return Names.uniqueResourceName(scope, { maxLength: 64, separator: "-" });
  if (Token.isUnresolved(given)) {
    const message = "install is not a literal string, so IAM will refuse the buckets and alarms of stacks.";
    Annotations.of(scope).addWarningV2("hearth:unresolvedInstall", message);
  } else if (REACHES_OTHERS.test(given)) {
    const message = `install is "${given}". With / * or ? in it, one install's rights can cover another's alarms.`;
    Annotations.of(scope).addWarningV2("hearth:overlappingInstall", message);
  }
  return given;
}
