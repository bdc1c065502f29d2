import { createHash } from "node:crypto";
import { expectList, expectString, type FunctionDefinition, invalidArgument, listOrCall } from "./definition.ts";
import { quoteKeys } from "./quote.ts";

const FORM = "[algorithm, text]";
const ANY_CASE = [
  "md5",
  "sha1",
  "sha224",
  "sha256",
  "sha384",
  "sha512",
  "sha512_224",
  "sha512_256",
  "md5-sha1",
  "ripemd160",
  "sm3",
];
const SHA3 = ["sha3_224", "sha3_256", "sha3_384", "sha3_512"];

/** OpenSSL's name for each of Python's. */
const ALGORITHMS = new Map([
  ...[...ANY_CASE, ...SHA3].map((name) => [name, name.replace("_", "-")] as const),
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
    // Python finds the SHA-3 and BLAKE2 names in lower case only.
    const algorithm = ALGORITHMS.get(ANY_CASE.includes(name.toLowerCase()) ? name.toLowerCase() : name);
    if (!algorithm) {
      const known = [...ALGORITHMS.keys()].join(", ");
      throw invalidArgument(`There is no algorithm ${quoteKeys([name], written)}. Use one of ${known}.`);
    }
    if (/[\u0100-\uffff]/.test(text)) throw invalidArgument("The text holds a character that is not in Latin-1.");
    return createHash(algorithm).update(text, "latin1").digest("hex");
  },
};
