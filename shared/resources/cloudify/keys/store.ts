import { CloudError } from "../../../cloud/cloud-error.ts";
import { secretNameFault } from "../../../secret-rules.ts";
import { TemplateError } from "../../../template/diagnostics.ts";
import { isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import type { Context } from "../../context.ts";
import type { Lookup } from "../../lookup.ts";

const ABSENT = "NoSuchSecret";

/** The store's calls are all safe to repeat, so the engine may treat any failure as one that will pass. */
export function patiently<Result>(call: Promise<Result>): Promise<Result> {
  return call.catch((error: unknown) => {
    const { name, message } = error as Error;
    throw new CloudError(name, `The secret store did not answer: ${message}`, "unknown");
  });
}

const valueLookup: Lookup<string> = {
  name: "secret",
  async ask(argument, { project, secrets }) {
    const [name]: [string] = JSON.parse(argument);
    const secret = await patiently(secrets.get(project, name));
    // A failure is not kept as the answer, so a secret that is made later in the operation is found.
    if (!secret) throw new TemplateError(ABSENT, "There is no such secret.");
    return secret.value;
  },
  assume: () => UNKNOWN,
};

/** What the store holds, not masked. An unknown offline. */
export async function storedValue(context: Context, name: string): Promise<string | undefined> {
  if (isUnknown(name)) return UNKNOWN;
  if (secretNameFault(name)) return undefined;
  try {
    // A delete keeps the answers of the last deployment, but its scripts need today's passwords.
    return await context.lookup(valueLookup, JSON.stringify([name, context.operationId]));
  } catch (error) {
    if (error instanceof TemplateError && error.code === ABSENT) return undefined;
    throw error;
  }
}

/** The plain form of a private key that Hearth itself encrypted. Any other key is given back as it is. */
export const unlockedKey: Lookup<string> = {
  name: "unlocked key",
  async ask(key, { project, secrets }) {
    const all = await patiently(secrets.list(project));
    return all.find(({ value, unlocked }) => unlocked && value.trim() === key.trim())?.unlocked ?? key;
  },
  assume: (key) => key,
};
