import { command } from "../advice.ts";
import { ApiClient } from "../api-client.ts";
import { beginAction, report, type WaitOptions } from "../operation.ts";

const WORDING = {
  suspend: { doing: "Suspending", goal: /^SUSPEND_COMPLETE$/ },
  resume: { doing: "Resuming", goal: /^RESUME_COMPLETE$/ },
};

export async function suspendOrResume(
  action: keyof typeof WORDING,
  nameOrId: string,
  options: WaitOptions,
): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const begun = await beginAction(api, nameOrId, action);
  const nextStep = (): string => `fix the cause, then run ${command(action, begun.address.name)} again.`;
  await report(api, { ...begun, ...WORDING[action], nextStep }, options);
}
