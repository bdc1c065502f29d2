import { secretNameFault, secretValueFault } from "../../../secret-rules.ts";
import { parseJson } from "../../../template/json.ts";
import { textsIn } from "../../../template/mask.ts";
import { isUnknown, NotYetKnown, UNKNOWN } from "../../../template/unknown.ts";
import type { Context, Topic } from "../../context.ts";
import { nameTaken, type SecretSpec, secretClaim, secretPart } from "./secret-part.ts";
import { storedValue, unlockedKey } from "./store.ts";

/** By name, what the stack's own nodes put in the store. A rehearsal writes nothing there, so this is all it has. */
export const WRITTEN: Topic<string> = { name: "secret", unannounced: true };

/**
 * A secret of the project, which the engine masks from then on. It is an unknown offline, and in a rehearsal while a
 * node of this stack has yet to make it.
 */
export async function readSecret(context: Context, name: string): Promise<string | undefined> {
  const value = (await peekSecret(context, name)) ?? awaitSecret(context, name);
  if (value !== undefined) conceal(context, value);
  return value;
}

/** The text of a private key that is given as that text, or as a name or path in the store. */
export async function readKey(context: Context, textOrName: string): Promise<string> {
  const isText = textOrName.includes("PRIVATE KEY-----") || textOrName.startsWith("PuTTY-User-Key-File");
  const key = isText ? textOrName : await readSecret(context, textOrName);
  if (key === undefined) {
    // What is no likely name may be a damaged key.
    const shown = /^[\w~./@-]{1,100}$/.test(textOrName) ? `"${textOrName}"` : "of that name";
    const message = `The SSH key is not the text of a private key, and the project has no secret ${shown}. Hearth reads no key from a disk: store it with \`hearth secret set NAME --file KEY\`.`;
    throw context.invalid("MissingSecret", message);
  }
  const usable = key.includes("ENCRYPTED") ? await context.lookup(unlockedKey, key) : key;
  context.conceal([key, usable]);
  return usable;
}

/**
 * Keeps a secret in the store for as long as the node asks for it. Unless it `yields`, the name must be free. Says
 * whether the entry is this node's own. `owner` tells the node's instances apart.
 */
export async function writeSecret(
  context: Context,
  owner: string,
  spec: SecretSpec,
  { isPublic = false } = {},
): Promise<boolean> {
  const { name, value, yields } = spec;
  const fault = (!isUnknown(name) && secretNameFault(name)) || secretValueFault(value);
  if (fault) throw context.invalid("InvalidSecret", fault);
  if (!isPublic) conceal(context, value);
  // Later, the answer could be about the stack's own entry. The store refuses a second one in any case.
  if (context.rehearsing && yields !== "to any" && !context.isClaimed(secretClaim(name))) {
    const theirs = await storedValue(context, name);
    const isTaken = theirs !== undefined && !isUnknown(theirs) && !(yields && theirs === value);
    if (isTaken) throw context.invalid("NameTaken", nameTaken(name));
  }
  const { yielded } = context.ensure(secretPart, partName(owner, name), spec);
  if (!yielded) context.publish(WRITTEN, name, value);
  return !yielded;
}

export function hasWritten(context: Context, owner: string, name: string): boolean {
  return context.partsMade(secretPart).includes(partName(owner, name));
}

/** As things stand, without waiting or masking. */
export async function peekSecret(context: Context, name: string): Promise<string | undefined> {
  return isUnknown(name) ? UNKNOWN : (context.read(WRITTEN, name)[0] ?? storedValue(context, name));
}

function awaitSecret(context: Context, name: string): string | undefined {
  try {
    return context.awaitNotes(WRITTEN, name)[0];
  } catch (error) {
    if (error instanceof NotYetKnown) return UNKNOWN;
    throw error;
  }
}

function partName(owner: string, name: string): string {
  return `${owner} ${name}`;
}

/** get_secret can pick one field out of a secret that is JSON, so each field is a secret too. */
function conceal(context: Context, value: string): void {
  context.conceal([value, ...fieldsOf(value)]);
}

function fieldsOf(value: string): string[] {
  try {
    return textsIn(parseJson(value));
  } catch {
    return [];
  }
}
