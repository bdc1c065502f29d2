import { ApiClient } from "../api-client.ts";
import type { StackAddress } from "../api-types.ts";
import { ask, isYes } from "../consent.ts";
import { Failure } from "../failure.ts";
import { report, type WaitOptions } from "../operation.ts";
import { count } from "../terminal.ts";

interface DestroyOptions extends WaitOptions {
  readonly yes?: boolean;
}

export async function destroy(nameOrId: string, options: DestroyOptions): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const address = await api.find(nameOrId);
  if (!options.yes) await confirm(api, address);
  const after = await api.lastEventId(address);
  await api.delete(address);
  const nextStep = (): string =>
    `fix the cause, then run "hearth destroy ${address.name}" again to delete what is left.`;
  await report(api, { address, after, doing: "Deleting", goal: /^DELETE_COMPLETE$/, nextStep }, options);
}

async function confirm(api: ApiClient, address: StackAddress): Promise<void> {
  const resources = await api.resources(address);
  const answer = await ask(`Delete the stack "${address.name}" and its ${count(resources.length, "resource")}? [y/N] `);
  if (!isYes(answer)) throw new Failure('Nothing was deleted. Answer "y", or pass --yes.');
}
