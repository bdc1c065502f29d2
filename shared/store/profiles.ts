import type { Profiles } from "../engine/ports.ts";
import type { Profile } from "../profile.ts";
import type { Items, Key } from "./items.ts";
import type { Sealed, Sealer } from "./sealer.ts";

export function createProfiles(items: Items, sealer: Sealer): Profiles {
  return {
    async get(project) {
      const item = await items.get<{ profile: Sealed }>(keyOf(project));
      return item ? sealer.open<Profile>(item, item.profile) : {};
    },
    async put(project, profile) {
      const key = keyOf(project);
      await items.put(key, { profile: await sealer.seal(key, profile, "profiles") });
    },
  };
}

function keyOf(project: string): Key {
  return { pk: `profile#${project}`, sk: "profile" };
}
