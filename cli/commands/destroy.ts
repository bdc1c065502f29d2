import type { Bundle } from "../../shared/template/bundle.ts";
import { Refusal } from "../../shared/template/diagnostics.ts";
import { EMPTY_MAP } from "../../shared/template/value.ts";
import { command } from "../advice.ts";
import { ApiClient } from "../api-client.ts";
import type { Plan, StackAddress } from "../api-types.ts";
import { ask, consentToDestroy } from "../consent.ts";
import { ApiFailure } from "../http.ts";
import { submitting } from "../interrupt.ts";
import { report, type WaitOptions } from "../operation.ts";
import { changedResources, dataLosses, printDataLosses } from "../plan-report.ts";
import { count, stderr } from "../terminal.ts";

const NO_RESOURCES: Bundle = {
  template: "heat_template_version: 2018-08-31",
  templateName: "empty.yaml",
  files: new Map(),
  environment: EMPTY_MAP,
  environmentFiles: [],
  parameters: EMPTY_MAP,
};

interface DestroyOptions extends WaitOptions {
  readonly yes?: boolean;
}

export async function destroy(nameOrId: string, options: DestroyOptions): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const address = await api.find(nameOrId);
  const plan = options.yes && options.json ? undefined : await planDeletion(api, address);
  if (plan) printDataLosses(dataLosses(plan), stderr);
  if (!options.yes) await confirm(api, address, plan);
  const after = await api.lastEventId(address);
  await submitting(address.name, api.delete(address));
  const nextStep = (): string =>
    `fix the cause, then run ${command("destroy", address.name)} again to delete what is left.`;
  const expected = plan && changedResources(plan);
  await report(api, { address, after, expected, doing: "Deleting", goal: /^DELETE_COMPLETE$/, nextStep }, options);
}

/** A delete removes what an update to an empty template would. Unlike an update, it is accepted in any status. */
async function planDeletion(api: ApiClient, address: StackAddress): Promise<Plan | undefined> {
  try {
    return await api.planUpdate(address, NO_RESOURCES);
  } catch (error) {
    if (error instanceof Refusal || error instanceof ApiFailure) return undefined;
    throw error;
  }
}

async function confirm(api: ApiClient, address: StackAddress, plan: Plan | undefined): Promise<void> {
  const resources = plan?.resources ?? (await api.resources(address));
  if (!plan) stderr.line("This stack cannot be planned as it stands. Any data on its disks may be destroyed.");
  const risksData = !plan || dataLosses(plan).length > 0;
  const what = `the stack "${address.name}" and its ${count(resources.length, "resource")}`;
  // A script that pipes in its answer cannot know which question is coming.
  await consentToDestroy(address.name, what, risksData && process.stdin.isTTY, ask);
}
