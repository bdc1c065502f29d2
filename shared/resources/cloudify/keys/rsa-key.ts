import { isUnknown, known } from "../../../template/unknown.ts";
import type { Context } from "../../context.ts";
import { anything, boolean, integer, type PropertiesOf, string } from "../../schema.ts";
import { resourceConfig } from "../resource-config.ts";
import type { Task, Turn } from "../task.ts";
import { choosePair, type Pair } from "./rsa-pair.ts";
import { reusableSecret, WRITTEN, writeSecret } from "./secret.ts";
import { readSettings } from "./settings.ts";

const SETTINGS = {
  algorithm: string("The kind of key.", { default: "RSA", allowed: ["RSA"] }),
  // OpenSSH refuses a shorter key, and a longer one can take more time to make than a round has.
  bits: integer("Its size.", { default: 2048, min: 1024, max: 4096 }),
  comment: string("Ends the public key's line.", { default: "" }),
  passphrase: string("Encrypts the private key.", { default: "", max: 255 }),
  openssh_format: boolean("Whether the public key is an ssh-rsa line, or else PEM.", { default: true }),
  unvalidated: anything("Has no effect in Cloudify either."),
  key_name: string("The start of its two secrets' names."),
  private_key_path: string("A further name in the store for the private key."),
  public_key_path: string("A further name in the store for the public key."),
  use_secret_store: boolean("Whether the pair is stored under key_name.", { default: true }),
  use_secrets_if_exist: boolean("Whether a pair that is stored already is used.", { default: false }),
  store_public_key_material: boolean("Whether public_key_export is set.", { default: true }),
  store_private_key_material: boolean("Whether private_key_export is set.", { default: false }),
};

type Settings = PropertiesOf<typeof SETTINGS>;

export const createRsaKey: Task = {
  names: ["cloudify_ssh_key.operations.create"],
  async run(turn) {
    const { context, self } = turn;
    const settings = readSettings(turn, SETTINGS, resourceConfig(turn));
    context.conceal([settings.passphrase]);
    check(context, settings);
    const keyName = known(settings.key_name || `${context.stackName}-${self.id}`);
    // Instances that share a name share the key.
    const owner = settings.use_secret_store ? keyName : self.id;
    const reused = settings.use_secrets_if_exist ? await storedPair(context, keyName) : undefined;
    const pair = reused ?? (await choosePair(context, owner, settings));
    context.conceal([pair.privateKey]);
    if (settings.use_secret_store) {
      if (!reused) await storePair(context, keyName, pair, settings);
      self.set("secret_key_name", keyName);
      self.set("secrets_key_owner", !reused);
    }
    await storeAtPaths(turn, owner, pair, settings);
    if (settings.store_public_key_material) self.set("public_key_export", pair.publicKey);
    if (settings.store_private_key_material) self.set("private_key_export", pair.privateKey, { secret: true });
  },
};

function check(context: Context, settings: Settings): void {
  const { comment, private_key_path: privatePath, use_secret_store: isStored } = settings;
  const invalid = (message: string): Error => context.invalid("InvalidProperty", message);
  if (settings.use_secrets_if_exist && !isStored) throw invalid("use_secrets_if_exist needs use_secret_store.");
  if (!isStored && !privatePath && !settings.store_private_key_material) {
    throw invalid(
      "The private key would be lost. Set use_secret_store, private_key_path, or the input store_private_key_material.",
    );
  }
  if (privatePath && !isUnknown(privatePath) && privatePath === settings.public_key_path)
    throw invalid("private_key_path and public_key_path must differ.");
  if (/\p{Cc}/u.test(comment.trim())) throw invalid("comment must be one line.");
  if (comment && !settings.openssh_format)
    context.warn("Approximated", "comment is left out, since a PEM key has no place for one. Set openssh_format.");
  if (settings.unvalidated) context.warn("Approximated", "unvalidated has no effect, as in Cloudify.");
}

function namesOf(keyName: string): [string, string] {
  return [`${keyName}_private`, `${keyName}_public`];
}

async function storedPair(context: Context, keyName: string): Promise<Pair | undefined> {
  const [privateName, publicName] = namesOf(keyName);
  const privateKey = await reusableSecret(context, keyName, privateName);
  const publicKey = await reusableSecret(context, keyName, publicName);
  if (privateKey !== undefined && publicKey !== undefined) return { privateKey, publicKey };
  if (privateKey === undefined && publicKey === undefined) return undefined;
  const [has, lacks] = privateKey === undefined ? [publicName, privateName] : [privateName, publicName];
  const message = `The project has the secret "${has}", but not "${lacks}". Store that too, or delete the first.`;
  throw context.invalid("MissingSecret", message);
}

async function storePair(context: Context, keyName: string, pair: Pair, settings: Settings): Promise<void> {
  const [privateName, publicName] = namesOf(keyName);
  if (!settings.use_secrets_if_exist && context.read(WRITTEN, privateName).length > 0) {
    const message = `The stack makes the key "${keyName}" twice. Give each its own key_name, or set use_secrets_if_exist.`;
    throw context.invalid("NameTaken", message);
  }
  // One after the other, so that of two stacks that race for a name, the loser stores neither half.
  await writeSecret(context, keyName, { name: privateName, value: pair.privateKey, unlocked: pair.unlocked });
  await writeSecret(context, keyName, { name: publicName, value: pair.publicKey }, { isPublic: true });
}

async function storeAtPaths({ context, self }: Turn, owner: string, pair: Pair, settings: Settings): Promise<void> {
  const { private_key_path: privatePath, public_key_path: publicPath } = settings;
  if (privatePath) {
    const { privateKey: value, unlocked } = pair;
    await writeSecret(context, owner, { name: privatePath, value, unlocked, yields: "to the same" });
    self.set("private_key_path", privatePath);
  }
  if (publicPath) {
    // It has a default, so most keys of a project ask for the same one.
    const spec = { name: publicPath, value: pair.publicKey, yields: "to any" } as const;
    if (!(await writeSecret(context, self.id, spec, { isPublic: true })))
      context.tellOnce(`taken ${publicPath}`, [`The secret "${publicPath}" exists already, and is left as it is.`]);
    self.set("public_key_path", publicPath);
  }
}
