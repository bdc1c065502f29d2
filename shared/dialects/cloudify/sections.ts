import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isMap } from "../../template/value.ts";
import { checkKeys, field } from "../shape.ts";
import { entriesOf, textOf } from "../typed/lists.ts";
import type { SourceFile } from "./imports.ts";
import { gateKeys, gateOf, VERSION_KEY } from "./versions.ts";

/** The sections that hold named entries, with the version from which several files may each have one. */
const MERGED_SINCE = {
  data_types: 0,
  node_types: 0,
  relationships: 0,
  plugins: 0,
  workflows: 0,
  groups: 0,
  policy_types: 0,
  policy_triggers: 0,
  inputs: 3,
  node_templates: 3,
  outputs: 3,
  capabilities: 3,
  policies: 3,
  labels: 3,
  blueprint_labels: 3,
  resource_tags: 3,
} as const;

export type SectionName = keyof typeof MERGED_SINCE;

const NAMED = Object.keys(MERGED_SINCE) as SectionName[];
/** For Cloudify's console and its older command line. */
export const TOOL_SECTIONS = ["deployment_settings", "upload_resources"];
const KEYS = [VERSION_KEY, "imports", "description", "metadata", "dsl_definitions", ...NAMED, ...TOOL_SECTIONS];
const KEYS_SINCE = { description: 2, dsl_definitions: 2, data_types: 2, policies: 3 };
/** Here a name may be in several files, and the first one's entry stands. */
const SHARED_NAMES: readonly SectionName[] = ["workflows", "labels", "blueprint_labels", "resource_tags"];

export interface Entry extends Document {
  readonly file: SourceFile;
  /** The names that it also goes by. */
  readonly aliases: readonly string[];
  /** For a node: the entries of other files that add relationships to it. */
  readonly extensions: readonly Entry[];
}

/** By name, with the namespace. */
export type Sections = Readonly<Record<SectionName, ReadonlyMap<string, Entry>>>;

export function mergeSections(files: readonly SourceFile[], minor: number, problems: Problems): Sections {
  for (const { body, isBuiltIn } of files) {
    if (isBuiltIn) continue;
    checkKeys(body, KEYS, "A blueprint", problems, explainKey);
    gateKeys(body, KEYS_SINCE, gateOf(minor, problems));
    textOf(field(body, "description"), "The description", problems);
    entriesOf(field(body, "metadata"), 'The section "metadata"', problems);
  }
  return Object.fromEntries(NAMED.map((name) => [name, merge(name, files, minor, problems)])) as unknown as Sections;
}

function explainKey(key: string): string | undefined {
  return key === "topology_template" ? " In Cloudify's DSL, what it holds goes at the top level." : undefined;
}

function merge(
  section: SectionName,
  files: readonly SourceFile[],
  minor: number,
  problems: Problems,
): Map<string, Entry> {
  const merged = new Map<string, Entry>();
  const [, second] = files.filter(({ body, isBuiltIn }) => !isBuiltIn && body.value.has(section));
  if (second) {
    gateOf(minor, problems)(
      MERGED_SINCE[section],
      `Having "${section}" in several files`,
      second.body.at.child(section),
    );
  }
  for (const file of files) {
    for (const [written, body] of entriesOf(field(file.body, section), `The section "${section}"`, problems)) {
      // As in Cloudify, its own types keep their names in any namespace, and may be defined again.
      const isCloudifys = file.isBuiltIn || written.startsWith("cloudify.");
      const name = isCloudifys || section === "labels" ? written : file.prefix + written;
      const earlier = merged.get(name);
      const aliases = [...(earlier?.aliases ?? []), ...(name === file.prefix + written ? [] : [file.prefix + written])];
      const entry = { ...body, file, aliases, extensions: [] };
      if (!earlier || (file.isBuiltIn && earlier.file.isBuiltIn)) merged.set(name, entry);
      else if (SHARED_NAMES.includes(section)) continue;
      else if (written.startsWith("cloudify.")) merged.set(name, override(name, earlier, entry, problems));
      else {
        const joined = section === "node_templates" ? extendNode(earlier, entry) : undefined;
        const message = `"${name}" is in the ${section} of both "${earlier.file.key}" and "${file.key}". Rename or remove one.`;
        if (joined) merged.set(name, joined);
        else problems.error("DuplicateDefinition", message, (file.isBuiltIn ? earlier : entry).at);
      }
    }
  }
  return merged;
}

function override(name: string, earlier: Entry, later: Entry, problems: Problems): Entry {
  if (!earlier.file.isBuiltIn && earlier.file.key !== later.file.key) {
    problems.warn(
      "IgnoredKey",
      `This "${name}" has no effect: the one in "${later.file.key}" replaces it.`,
      earlier.at,
    );
  }
  return later;
}

/** A file may add relationships to another file's node, by naming it with nothing else. */
function extendNode(earlier: Entry, later: Entry): Entry | undefined {
  const onlyExtends = ({ value }: Entry): boolean => isMap(value) && value.size === 1 && value.has("relationships");
  const [node, extension] = onlyExtends(later) ? [earlier, later] : [later, earlier];
  if (!onlyExtends(extension)) return undefined;
  return { ...node, extensions: [...node.extensions, extension, ...extension.extensions] };
}
