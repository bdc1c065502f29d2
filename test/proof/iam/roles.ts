import { ACCOUNT_ID } from "../../../local/sandbox/account.ts";
import { bucketPrefix } from "../../../shared/cloud/s3-actions.ts";
import type { Statement } from "./policy.ts";

export type Json = ReturnType<typeof JSON.parse>;

export const INSTALL = "judged-install";
export const REGION = "us-east-1";
const PSEUDO: Json = { "AWS::Partition": "aws", "AWS::Region": REGION, "AWS::AccountId": ACCOUNT_ID };

export interface Role {
  readonly statements: readonly Statement[];
  readonly environment: Readonly<Record<string, string>>;
}

/** A template's resources of one type, deployed in thought. A resource's name and ARN are both its logical id. */
export function deployed({ Resources }: Json, type: string): Json[] {
  function reference(id: string): string {
    const { Type } = Resources[id] ?? {};
    if (Type === "AWS::StepFunctions::StateMachine") return `arn:aws:states:${REGION}:${ACCOUNT_ID}:stateMachine:${id}`;
    return PSEUDO[id] ?? id;
  }
  function resolve(value: Json): Json {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).map(([key, inner]) => [key, resolve(inner)]);
    const [[name, args] = []] = entries;
    if (name === "Ref") return reference(args);
    if (name === "Fn::GetAtt") return reference(args[0]);
    if (name === "Fn::Join") return args[1].join(args[0]);
    if (name === "Fn::Split") return args[1].split(args[0]);
    if (name === "Fn::Select") return args[1][args[0]];
    return Object.fromEntries(entries);
  }
  const found = Object.entries<Json>(Resources).filter(([, { Type }]) => Type === type);
  return found.map(([id, { Properties }]) => ({ id, ...resolve(Properties) }));
}

/** What each Lambda may do, by its construct id, such as `CloudWorker`. */
export function rolesOf(template: Json): Record<string, Role> {
  const policies = ["Policy", "ManagedPolicy"].flatMap((type) => deployed(template, `AWS::IAM::${type}`));
  const roles = deployed(template, "AWS::Lambda::Function").map(({ id, Role, Environment }) => {
    const { ManagedPolicyArns = [] } = deployed(template, "AWS::IAM::Role").find((role) => role.id === Role);
    const own = policies.filter((policy) => policy.Roles?.includes(Role) || ManagedPolicyArns.includes(policy.id));
    const statements = own.flatMap((policy) => policy.PolicyDocument.Statement);
    return [id.slice("Hearth".length, -8), { statements, environment: Environment?.Variables ?? {} }];
  });
  return Object.fromEntries(roles);
}

/** Each test's host has an install name of its own. */
export function renamed(role: Role, install: string): Role {
  const text = JSON.stringify(role);
  return JSON.parse(text.replaceAll(INSTALL, install).replaceAll(bucketPrefix(INSTALL), bucketPrefix(install)));
}
