import { createHash, createPrivateKey, createPublicKey, generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import { isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import type { Context } from "../../context.ts";

export interface Pair {
  readonly publicKey: string;
  readonly privateKey: string;
  /** If the private key is encrypted, its plain form. */
  readonly unlocked?: string;
}

export interface PairOptions {
  readonly bits: number;
  readonly comment: string;
  readonly passphrase: string;
  readonly openssh_format: boolean;
}

/**
 * The same pair on every replay: it is journalled before either half is stored. Only `bits` makes a new key; the other
 * options change how that key is written.
 */
export async function choosePair(context: Context, owner: string, options: PairOptions): Promise<Pair> {
  const { bits, passphrase } = options;
  const choice = `${bits}-bit key ${owner}`;
  const plain = await context.choose(choice, () => generate(bits));
  const publicKey = await publicHalf(plain, options);
  if (!passphrase) return { publicKey, privateKey: plain };
  // Encrypting is random too.
  const digest = createHash("sha256").update(passphrase).digest("hex");
  const privateKey = await context.choose(`${choice} under ${digest}`, () => encrypt(plain, passphrase));
  return { publicKey, privateKey, unlocked: plain };
}

async function generate(bits: number): Promise<string> {
  const { privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: bits });
  return String(privateKey.export({ type: "pkcs1", format: "pem" }));
}

function encrypt(key: string, passphrase: string): string {
  return String(createPrivateKey(key).export({ type: "pkcs1", format: "pem", cipher: "aes-256-cbc", passphrase }));
}

async function publicHalf(key: string, { comment, openssh_format }: PairOptions): Promise<string> {
  if (isUnknown(key) || isUnknown(comment)) return UNKNOWN;
  const pem = String(createPublicKey(key).export({ type: "spki", format: "pem" }));
  if (!openssh_format) return pem;
  const { default: sshpk } = await import("sshpk");
  return `ssh-rsa ${sshpk.parseKey(pem, "pem").toBuffer("rfc4253").toString("base64")} ${comment}`.trim();
}
