import { createHash } from "node:crypto";
import { expectList, expectString, type FunctionDefinition, invalidArgument, listOrCall } from "./definition.ts";
import { quoteKeys } from "./quote.ts";

const FORM = "[algorithm, text]";
const SAME_NAMES = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512", "md5-sha1", "ripemd160", "sm3"];
const DASHED_NAMES = ["sha512_224", "sha512_256", "sha3_224", "sha3_256", "sha3_384", "sha3_512"];

/** OpenSSL's name for each of Python's. */
const ALGORITHMS = new Map([
  ...[...SAME_NAMES, ...DASHED_NAMES].map((name) => [name, name.replace("_", "-")] as const),
  ["blake2b", "blake2b512"],
  ["blake2s", "blake2s256"],
]);

export const digest: FunctionDefinition = {
  description: "Gives the hash of a string, in hexadecimal.",
  prepare: (argument) => listOrCall(argument, FORM, 2),
  apply(argument, _scope, _origin, written) {
    const items = expectList(argument, "The argument");
    if (items.length !== 2) throw invalidArgument(`Write the argument as ${FORM}.`);
    const [name, text] = [expectString(items[0], "The algorithm"), expectString(items[1], "The text")];
    const algorithm = ALGORITHMS.get(name.toLowerCase());
    if (!algorithm) {
      const known = [...ALGORITHMS.keys()].join(", ");
      throw invalidArgument(`There is no algorithm ${quoteKeys([name], written)}. Use one of ${known}.`);
    }
    if (/[\u0100-\uffff]/.test(text)) throw invalidArgument("The text holds a character that is not in Latin-1.");
    return createHash(algorithm).update(text, "latin1").digest("hex");
  },
};
