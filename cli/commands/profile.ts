import { ApiClient } from "../api-client.ts";
import { readMapFile } from "../files.ts";
import { printJson, stdout } from "../terminal.ts";

export async function getProfile(): Promise<void> {
  printJson(await ApiClient.fromEnvironment().profile());
}

export async function setProfile(file: string, { json }: { readonly json?: boolean }): Promise<void> {
  const { value: profile } = await readMapFile(file);
  const api = ApiClient.fromEnvironment();
  await api.setProfile(profile);
  if (json) printJson(await api.profile());
  else stdout.line("The profile was saved.");
}
