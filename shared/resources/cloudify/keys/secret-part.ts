import { done, type Facts, MISSING, PartBroken, type PartKind, type Step } from "../../part.ts";
import { patiently } from "./store.ts";

export interface SecretSpec {
  readonly name: string;
  readonly value: string;
  /** For a private key with a passphrase, the key without it. */
  readonly unlocked?: string;
  /** If another holds the name, with this value or with any, that entry is left alone and nothing fails. */
  readonly yields?: "to the same" | "to any";
  /** If another holds the name, that entry gets this value, and outlives the part. */
  readonly overwrites?: boolean;
  /** The entry outlives the part. */
  readonly kept?: boolean;
}

interface SecretFacts extends Facts {
  /** The entry is another's. */
  readonly yielded: boolean;
}

export function secretClaim(name: string): string {
  return `the secret "${name}"`;
}

export function nameTaken(name: string): string {
  return `The project already has a secret "${name}". Choose another name, or remove it with \`hearth secret delete\`.`;
}

/** An entry of the project's secret store. It bears the part's token, and is changed or removed only while it does. */
export const secretPart: PartKind<SecretSpec, SecretFacts> = {
  name: "hearth.secret",
  label: "secret",
  canUpdate: (from, to) => from.name === to.name,
  claims: ({ name, yields }) => (yields === "to any" ? [] : [secretClaim(name)]),
  assume: (spec) => ({ id: secretId(spec.name), yielded: false }),

  create: async (step) => (await write(step)).id,
  converge: async (step) => done(await write(step)),

  async find({ project, secrets, spec, token }) {
    const secret = await patiently(secrets.get(project, spec.name));
    return secret?.madeBy === token ? [secretId(spec.name)] : [];
  },

  async delete({ project, secrets, spec, token }) {
    if (!spec.kept) await patiently(secrets.remove(project, spec.name, token));
    return done();
  },

  async observe({ project, secrets, spec }) {
    const secret = await patiently(secrets.get(project, spec.name));
    if (spec.yields === "to any") return done([]);
    return secret ? done(secret.value === spec.value ? [] : ["its value has been changed"]) : MISSING;
  },
};

async function write({ project, secrets, spec, token }: Step<SecretSpec>): Promise<SecretFacts> {
  const { name, value, unlocked, yields, overwrites } = spec;
  const secret = { name, value, unlocked, updatedAt: Date.now(), madeBy: token };
  const yielded = !(await patiently(secrets.put(project, secret)));
  if (yielded && overwrites) await patiently(secrets.put(project, { ...secret, madeBy: undefined }));
  else if (yielded && yields !== "to any") {
    const theirs = yields && (await patiently(secrets.get(project, name)));
    if (theirs?.value !== value) throw new PartBroken(nameTaken(name));
  }
  return { id: secretId(spec.name), yielded };
}

/** Quoted, so that a spec which merely holds the name is not taken to need the part. */
export function secretId(name: string): string {
  return `"${name}"`;
}
