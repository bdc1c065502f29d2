import { type DraftSection, draftSections, type Entry } from "./entries.ts";
import type { Needs } from "./needs.ts";

const HEADER = [
  "# What the templates' names mean in your AWS account. Fill in the blanks, then run: hearth profile set FILE",
  "# That replaces the project's whole profile. A name that is commented out works without an entry.",
];

/** Written line by line, since most of it is comments. */
export function draftAsYaml(needs: Needs): string {
  const external = needs.of("external_networks").map((name) => `  - ${scalar(name)}`);
  const blocks = [
    HEADER,
    commentedList("These templates have errors, so some of their names may be missing:", needs.of("invalid_templates")),
    commentedList(
      "These parameters have no value, so any names that depend on them are missing. Give them with -e or -P:",
      needs.of("parameters_without_values"),
    ),
    ...draftSections(needs).map(sectionLines),
    external.length > 0 ? ["# The names that stand for the internet.", "external_networks:", ...external] : [],
    ["# The home VPC, such as vpc-0abc. Left empty, it is the account's default VPC.", "vpc:"],
    commentedList(
      "Import these key pairs with: aws ec2 import-key-pair --key-name NAME --public-key-material fileb://KEY.pub",
      needs.of("key_pairs"),
    ),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}

export function draftAsJson(needs: Needs): string {
  const sections = draftSections(needs).map(({ section, entries }) => [
    section,
    Object.fromEntries(entries.map(({ name, value }) => [name, value])),
  ]);
  const draft = {
    profile: { ...Object.fromEntries(sections), external_networks: needs.of("external_networks") },
    invalid_templates: needs.of("invalid_templates"),
    key_pairs: needs.of("key_pairs"),
    parameters_without_values: needs.of("parameters_without_values"),
  };
  return JSON.stringify(draft, null, 2);
}

function sectionLines({ section, help, entries }: DraftSection): string[] {
  return [`# ${help}`, `${section}:`, ...entries.map(entryLine)];
}

function entryLine({ name, value, note }: Entry): string {
  return `  ${value === undefined ? "# " : ""}${scalar(name)}:${value ? ` ${value}` : ""}  # ${note}`;
}

function commentedList(heading: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`# ${heading}`, ...names.map((name) => `#   ${scalar(name)}`)] : [];
}

/** Always one printable line, so it is safe in a comment too. */
function scalar(text: string): string {
  if (/^[a-z][\w.-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text)) return text;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029\uFEFF]/gu, escaped);
}
