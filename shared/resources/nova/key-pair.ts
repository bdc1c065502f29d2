import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import type { Key } from "sshpk";
import { isUnknown } from "../../template/unknown.ts";
import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { KEY_PAIRS, keyPairExists } from "../ec2/lookups/key-pair.ts";
import { keyNameClaim, keyPairPart } from "../ec2/parts/key-pair.ts";
import { defineResource } from "../resource-type.ts";
import { boolean, string } from "../schema.ts";

interface Pair {
  readonly publicKey: string;
  readonly privateKey: string;
}

export const keyPair = defineResource({
  name: "OS::Nova::KeyPair",
  description: "An EC2 key pair, from a public key or newly made.",
  properties: {
    name: string("Its name, which must be free in the account's region.", { required: true, min: 1, max: 255 }),
    public_key: string("An RSA or Ed25519 key in OpenSSH's format. By default, Hearth makes an RSA pair."),
    save_private_key: boolean("Whether the private half of a pair that Hearth makes is kept.", { default: false }),
    type: string("The kind of key.", {
      default: "ssh",
      allowed: ["ssh", "x509"],
      unsupported: "EC2 takes only SSH keys. Use an RSA one for Windows.",
    }),
    user: string("The user who owns it.", { approximated: "An EC2 key pair belongs to the whole account." }),
  },
  attributes: {
    public_key: "The public key.",
    private_key: { description: "The private key if Hearth made and saved it, or else empty.", secret: true },
  },
  announces: [{ topic: KEY_PAIRS, property: "name" }],

  async deploy(context, { name, public_key: given, save_private_key: saves }) {
    await checkName(context, name);
    const { publicKey, privateKey } = given ? { publicKey: given, privateKey: "" } : await ownPair(context, saves);
    context.ensure(keyPairPart, "key pair", { name, publicKey: given ? await importable(context, given) : publicKey });
    context.publish(KEY_PAIRS, name, true);
    return { id: name, attributes: toValueMap({ public_key: publicKey, private_key: privateKey }) };
  },
});

async function checkName(context: Context, name: string): Promise<void> {
  const path = ["name"];
  if (isUnknown(name)) return;
  if (!/^[ -~]+$/.test(name)) throw context.unsupported("The name of an EC2 key pair must be ASCII.", path);
  // Later, the answer could be about the stack's own key. EC2 refuses a second one in any case.
  if (!context.rehearsing || context.isClaimed(keyNameClaim(name))) return;
  if (await context.lookup(keyPairExists, name, path)) {
    const message = `The account already has a key pair "${name}". Choose another name, or give this one as external_id.`;
    throw context.invalid("NameTaken", message, path);
  }
}

/** The key without its comment, which may hold anything. */
async function importable(context: Context, text: string): Promise<string> {
  if (isUnknown(text)) return text;
  const key = await parsePublicKey(text);
  const path = ["public_key"];
  if (!key) {
    const message = "public_key is not an OpenSSH public key: one line that begins with ssh-rsa or ssh-ed25519.";
    throw context.invalid("InvalidProperty", message, path);
  }
  if (key.type === "rsa" || key.type === "ed25519") return withoutComment(key);
  const message = `EC2 imports RSA and Ed25519 keys, and public_key is ${key.type.toUpperCase()}. Make one with: ssh-keygen -t ed25519`;
  throw context.unsupported(message, path);
}

async function parsePublicKey(text: string): Promise<Key | undefined> {
  const { default: sshpk } = await import("sshpk");
  try {
    return sshpk.parseKey(text.trim(), "ssh");
  } catch {
    return undefined;
  }
}

/** A rehearsal makes no key. */
async function ownPair(context: Context, saves: boolean): Promise<Pair> {
  const chosen = await context.choose("pair", async () => JSON.stringify(await generatePair(saves)));
  return isUnknown(chosen) ? { publicKey: chosen, privateKey: saves ? chosen : "" } : JSON.parse(chosen);
}

async function generatePair(saves: boolean): Promise<Pair> {
  const { default: sshpk } = await import("sshpk");
  const { publicKey, privateKey } = await promisify(generateKeyPair)("rsa", {
    modulusLength: 2048,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
  });
  return { publicKey: withoutComment(sshpk.parseKey(publicKey, "pem")), privateKey: saves ? privateKey : "" };
}

function withoutComment(key: Key): string {
  return key.toString("ssh").split(" ", 2).join(" ");
}
