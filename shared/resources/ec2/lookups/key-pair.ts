import { TemplateError } from "../../../template/diagnostics.ts";
import type { Lookup } from "../../lookup.ts";

/** Answers with the key pair's name. */
export const keyPairLookup: Lookup<string> = {
  name: "key pair",
  async ask(name, { cloud }) {
    const matches = await cloud.list("keyPair", { "key-name": name });
    if (matches.some((key) => key.KeyName === name)) return name;
    throw new TemplateError(
      "UnknownKeyPair",
      `There is no key pair "${name}" in ${cloud.region}. Import your public key under that name with: ` +
        "aws ec2 import-key-pair --key-name NAME --public-key-material fileb://KEY.pub",
    );
  },
  assume: (name) => name,
};
