import type { Secret, Secrets } from "../engine/ports.ts";
import type { Items, Key } from "./items.ts";
import type { Sealed, Sealer } from "./sealer.ts";

export function createSecrets(items: Items, sealer: Sealer): Secrets {
  const open = (item: Key & { secret: Sealed }): Promise<Secret> => sealer.open<Secret>(item, item.secret);
  return {
    async get(project, name) {
      const item = await items.get<{ secret: Sealed }>(keyOf(project, name));
      return item && open(item);
    },
    async list(project) {
      return Promise.all((await items.all<{ secret: Sealed }>(keyOf(project, "").pk)).map(open));
    },
    async put(project, secret, { ifAbsent = false } = {}) {
      const key = keyOf(project, secret.name);
      const fields = { secret: await sealer.seal(key, secret, "secrets") };
      return ifAbsent ? items.putNew(key, fields) : items.put(key, fields);
    },
    remove: (project, name) => items.delete(keyOf(project, name)),
  };
}

function keyOf(project: string, name: string): Key {
  return { pk: `secrets#${project}`, sk: name };
}
