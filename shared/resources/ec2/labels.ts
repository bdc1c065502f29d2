import { toJsonText } from "../../template/text.ts";
import { holdsUnknown, isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { ValueMap } from "../../template/value.ts";
import type { Context, PropertyPath } from "../context.ts";
import { TAGS } from "../part.ts";
import type { Tag } from "./parts/tags.ts";

/** The tags by which other stacks, and people, find what stands for a record. */
export const LABELS = {
  project: "hearth:project",
  network: "hearth:network",
  networkName: "hearth:network-name",
  router: "hearth:router",
  group: "hearth:group",
  form: "hearth:form",
} as const;

const MOST_TAGS = 50 - Object.keys(TAGS).length;
const LONGEST_KEY = 127;
const LONGEST_VALUE = 256;
const RESERVED_KEY = /^(aws|hearth):/i;

/** Tags of Hearth's own choosing. A name too long for one is cut short. */
export function labels(values: Readonly<Record<string, string | undefined>>): Tag[] {
  return Object.entries(values).flatMap(([Key, value]) =>
    value ? { Key, Value: [...value].slice(0, LONGEST_VALUE).join("") } : [],
  );
}

/** Metadata as Nova keeps it, with values that are not strings written as JSON. */
export function textEntries(metadata: ValueMap): [string, string][] {
  return [...metadata].map(([key, value]) => {
    if (typeof value === "string") return [key, value];
    return [key, holdsUnknown(value) ? UNKNOWN : toJsonText(value)];
  });
}

/** Adds the author's keys and values to `tags`, with a warning for each that EC2 would not take. */
export function withAuthorTags(
  context: Context,
  tags: readonly Tag[],
  entries: Iterable<readonly [string, string]>,
  path: PropertyPath,
): Tag[] {
  const all = [...tags];
  for (const [Key, Value] of entries) {
    if (isUnknown(Key)) continue;
    const obstacle = obstacleTo({ Key, Value }, all);
    if (obstacle)
      context.warn("TagLeftOut", `An entry of ${path.join(".")} is not made a tag on EC2, because ${obstacle}.`, [
        ...path,
        Key,
      ]);
    else all.push({ Key, Value });
  }
  return all;
}

/** A Name tag, which the author's keys and values may override, with those and any `others`. */
export function nameAndTags(
  context: Context,
  name: string,
  entries: readonly (readonly [string, string])[],
  path: PropertyPath,
  others: readonly Tag[] = [],
): Tag[] {
  const own = entries.some(([key]) => key === "Name") ? [] : labels({ Name: name });
  return withAuthorTags(context, [...own, ...others], entries, path);
}

/** OpenStack's tags are bare words, so each becomes a key with no value. */
export function withBareTags(context: Context, tags: readonly Tag[], words: readonly string[]): Tag[] {
  return withAuthorTags(
    context,
    tags,
    [...new Set(words)].map((word) => [word, ""]),
    ["tags"],
  );
}

function obstacleTo({ Key, Value }: Tag, others: readonly Tag[]): string | undefined {
  if (others.length >= MOST_TAGS) return "EC2 allows 50 tags, Hearth's own included";
  if (RESERVED_KEY.test(Key) || others.some((other) => other.Key === Key)) return "its key is reserved or in use";
  if (Key === "" || Key.length > LONGEST_KEY) return `a key must have 1 to ${LONGEST_KEY} characters`;
  return Value.length > LONGEST_VALUE ? `a value may have at most ${LONGEST_VALUE} characters` : undefined;
}
