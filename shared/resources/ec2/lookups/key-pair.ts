import { TemplateError } from "../../../template/diagnostics.ts";
import type { Context, PropertyPath, Topic } from "../../context.ts";
import type { Lookup } from "../../lookup.ts";

/** By name, the key pairs that the stack makes. */
export const KEY_PAIRS: Topic<true> = { name: "key pair" };

export const keyPairExists: Lookup<boolean> = {
  name: "key pair name",
  ask: async (name, { cloud }) =>
    (await cloud.list("keyPair", { "key-name": name })).some((key) => key.KeyName === name),
  assume: () => false,
};

/** Answers with the key pair's name. */
export const keyPairLookup: Lookup<string> = {
  name: "key pair",
  async ask(name, context) {
    if (await keyPairExists.ask(name, context)) return name;
    throw new TemplateError(
      "UnknownKeyPair",
      `There is no key pair "${name}" in ${context.cloud.region}. Deploy a stack with an OS::Nova::KeyPair of that ` +
        "name, or import your public key with: " +
        "aws ec2 import-key-pair --key-name NAME --public-key-material fileb://KEY.pub",
    );
  },
  assume: (name) => name,
};

/** The stack's own key pair is waited for, and any other is looked up. */
export async function findKeyPair(context: Context, name: string, path: PropertyPath): Promise<string> {
  return context.awaitNotes(KEY_PAIRS, name).length > 0 ? name : context.lookup(keyPairLookup, name, path);
}
