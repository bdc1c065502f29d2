import type { ResourceDefinition, TypeRegistry } from "../template/blueprint.ts";
import { didYouMean, type Problems, TemplateError } from "../template/diagnostics.ts";
import { EC2_PARTS, EC2_TYPES } from "./ec2/index.ts";
import { value } from "./heat/value.ts";
import type { PartKind } from "./part.ts";
import type { ResourceType } from "./resource-type.ts";

export const RESOURCE_TYPES: ReadonlyMap<string, ResourceType> = byName<ResourceType>([value, ...EC2_TYPES]);

const PART_KINDS: ReadonlyMap<string, PartKind> = byName(EC2_PARTS);

export function partKind(name: string): PartKind {
  const kind = PART_KINDS.get(name);
  if (!kind) throw new Error(`This version of Hearth does not know the stored part kind "${name}".`);
  return kind;
}

function byName<Item extends { readonly name: string }>(items: readonly Item[]): ReadonlyMap<string, Item> {
  return new Map(items.map((item) => [item.name, item]));
}

export function resolveType(
  registry: TypeRegistry,
  { name, type: written }: ResourceDefinition,
  problems: Problems,
): ResourceType {
  const resolved = registry.resolve(written, name, problems);
  const type = typeof resolved === "string" ? RESOURCE_TYPES.get(resolved) : undefined;
  if (type) return type;
  const hint = didYouMean(written, RESOURCE_TYPES.keys());
  throw new TemplateError(
    "UnknownType",
    `Resource "${name}" has the type "${written}", which Hearth does not know.${hint}`,
  );
}
