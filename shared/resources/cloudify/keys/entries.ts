import { toJsonText, toText } from "../../../template/text.ts";
import { holdsUnknown, known, UNKNOWN } from "../../../template/unknown.ts";
import { isList, isMap, toValueMap, type Value } from "../../../template/value.ts";
import { boolean, list, map, string } from "../../schema.ts";
import type { Task } from "../task.ts";
import { decoded, requireSecret, writeSecret } from "./secret.ts";
import { readSettings } from "./settings.ts";

// The utilities plugin's secrets.Writer and secrets.Reader.

const NAMING = {
  variant: string("Follows each key in its secret's name."),
  separator: string("Comes between the two.", { default: "__" }),
};

const WRITER = {
  ...NAMING,
  entries: map("The values, by key."),
  do_not_delete: boolean("Whether the secrets outlive the node.", { default: false }),
  update_if_exists: boolean("Whether a secret that exists is overwritten.", { default: false }),
  logs_secrets: boolean("Whether values are logged.", { default: false, approximated: "Hearth never logs a secret." }),
};

const READER = { ...NAMING, keys: list("What to read.", string("A key.")) };

export const writeEntries: Task = {
  names: ["cloudify_secrets.tasks.create"],
  async run(turn) {
    const { context, self } = turn;
    const settings = readSettings(turn, WRITER);
    const { entries, do_not_delete: kept, update_if_exists: overwrites } = settings;
    const data = await context.each([...entries], async ([key, value]) => {
      const name = nameOf(key, settings);
      await writeSecret(context, self.id, { name, value: encoded(value), kept, overwrites });
      return [key, toValueMap({ key: name, value })] as const;
    });
    self.set("data", new Map(data), { secret: true });
    self.set("do_not_delete", kept);
  },
};

export const readEntries: Task = {
  names: ["cloudify_secrets.tasks.read"],
  async run(turn) {
    const { context, self } = turn;
    const settings = readSettings(turn, READER);
    const data = await context.each(settings.keys, async (key) => {
      const name = nameOf(key, settings);
      return [key, toValueMap({ key: name, value: decoded(await requireSecret(context, name)) })] as const;
    });
    self.set("data", new Map(data), { secret: true });
  },
};

function nameOf(key: string, naming: { readonly variant: string | undefined; readonly separator: string }): string {
  return (naming.variant ? [key, naming.separator, naming.variant] : [key]).map(known).join("");
}

function encoded(value: Value): string {
  if (holdsUnknown(value)) return UNKNOWN;
  return isMap(value) || isList(value) ? toJsonText(value) : toText(value);
}
