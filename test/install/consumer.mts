// Only type-checked. Each expected error shows that a declaration was found, and is not `any`.
import { Stack } from "aws-cdk-lib";
import { ManagedPolicy } from "aws-cdk-lib/aws-iam";
import { type Diagnostic, HearthClient, HearthError, validate } from "hearth-orchestrator";
import { Hearth, type HearthProps } from "hearth-orchestrator/cdk";

const stack = new Stack();
const props: HearthProps = { permissionsBoundary: ManagedPolicy.fromManagedPolicyName(stack, "Boundary", "limits") };
// @ts-expect-error
new Hearth(stack, "Hearth", props).uploads.bucket.nothing;
// @ts-expect-error
new Hearth(stack, "Other", { retentionDays: "30" });

export const found: readonly Diagnostic[] = (await validate("a.yaml", { parameters: { size: [1] } })).diagnostics;
// @ts-expect-error
(await validate("a.yaml")).nothing;
// @ts-expect-error
new HearthError("").diagnostics[0]?.nothing;

const client = new HearthClient();
const { id } = await client.create("web", "a.yaml", { tags: ["blue"] });
export const status: string = (await client.wait(id, { signal: AbortSignal.timeout(1000) })).stack_status;
// @ts-expect-error
(await client.get("web")).nothing;
