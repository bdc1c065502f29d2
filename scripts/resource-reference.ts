// The text of docs/resources.md. A test fails when that page is out of date, and `npm run docs` renews it.
import { attributeSchema } from "../shared/resources/attributes.ts";
import { RESOURCE_TYPES } from "../shared/resources/registry.ts";
import type { ResourceType } from "../shared/resources/resource-type.ts";
import type { Fields, Property } from "../shared/resources/schema.ts";

const INTRODUCTION = `# Resource reference

This page is generated from the schemas by \`npm run docs\`.

| Support | Meaning |
| --- | --- |
| exact | It is carried out. A value that EC2 cannot honour is still warned about, or refused, where it is written |
| approximated | Any value but the default gets a warning that says what differs |
| unsupported | Any value but the default is refused before anything is created |

A change marked "in place" keeps the resource's id unless EC2 cannot make it so, which \`hearth plan\` shows.`;

const CHANGES = { update: "in place", replace: "replaces", refuse: "refused" } as const;

export function resourceReference(): string {
  const types = [...RESOURCE_TYPES.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  const families = [...new Set(types.map(({ name }) => familyOf(name)))].map((family) => {
    const links = types
      .filter(({ name }) => familyOf(name) === family)
      .map(({ name }) => `[${name.slice(family.length + 2)}](#${name.replaceAll(":", "").toLowerCase()})`);
    return [family, links.join(", ")];
  });
  return `${[INTRODUCTION, table(["Family", "Types"], families), ...types.flatMap(section)].join("\n\n")}\n`;
}

function familyOf(name: string): string {
  return name.slice(0, name.lastIndexOf("::"));
}

function section(type: ResourceType): string[] {
  const attributes = Object.keys(type.attributes).map((name) => {
    const schema = attributeSchema(type, name);
    return [`\`${name}\``, `${schema?.description}${schema?.secret ? " Secret." : ""}`];
  });
  return [
    `## ${type.name}`,
    type.description,
    table(["Property", "Type", "Change", "Support", "Meaning"], propertyRows(type.properties, "")),
    table(["Attribute", "Meaning"], attributes),
  ].filter(Boolean);
}

function propertyRows(fields: Fields, prefix: string): string[][] {
  return Object.entries(fields).flatMap(([name, property]) => {
    const { kind, required, onChange = "replace", approximated, unsupported, items } = property;
    const support = unsupported ? "**unsupported**" : approximated ? "**approximated**" : "exact";
    const row = [
      `\`${prefix}${name}\``,
      required ? `${kind}, required` : kind,
      prefix ? "" : CHANGES[onChange],
      support,
      meaning(property),
    ];
    const inner = unsupported ? undefined : (items?.fields ?? property.fields);
    return [row, ...(inner ? propertyRows(inner, `${prefix}${name}${items ? "[]" : ""}.`) : [])];
  });
}

function meaning({ description, allowed, default: fallback, alias, approximated, unsupported }: Property): string {
  const isWorthSaying = fallback !== undefined && fallback !== "" && typeof fallback !== "object";
  return [
    description,
    allowed && allowed.length <= 10 && `One of ${allowed.map((one) => `\`${one}\``).join(", ")}.`,
    isWorthSaying && `Default \`${fallback}\`.`,
    alias && `Also written \`${alias}\`.`,
    unsupported ?? approximated,
  ]
    .filter(Boolean)
    .join(" ");
}

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return "";
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}
