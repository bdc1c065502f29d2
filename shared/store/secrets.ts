import type { Secret, Secrets } from "../engine/ports.ts";
import type { Condition, Items, Key } from "./items.ts";
import type { Sealed, Sealer } from "./sealer.ts";

const FREE_OR_ITS_OWN = "attribute_not_exists(#pk) OR #madeBy = :madeBy";

export function createSecrets(items: Items, sealer: Sealer): Secrets {
  const open = (item: Key & { secret: Sealed }): Promise<Secret> => sealer.open<Secret>(item, item.secret);
  const onlyFor = (madeBy: string | undefined): Condition | undefined =>
    madeBy === undefined ? undefined : { expression: FREE_OR_ITS_OWN, values: { madeBy } };
  return {
    async get(project, name) {
      const item = await items.get<{ secret: Sealed }>(keyOf(project, name));
      return item && open(item);
    },
    async list(project) {
      return Promise.all((await items.all<{ secret: Sealed }>(keyOf(project, "").pk)).map(open));
    },
    async put(project, secret) {
      const key = keyOf(project, secret.name);
      const { madeBy } = secret;
      return items.put(key, { secret: await sealer.seal(key, secret, "secrets"), madeBy }, onlyFor(madeBy));
    },
    remove: (project, name, madeBy) => items.delete(keyOf(project, name), onlyFor(madeBy)),
  };
}

function keyOf(project: string, name: string): Key {
  return { pk: `secrets#${project}`, sk: name };
}
