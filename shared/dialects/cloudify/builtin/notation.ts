import type { Plain } from "../../../template/value.ts";

/** A map of a blueprint, as ordinary data. */
export type Section = Readonly<Record<string, Plain>>;

export const DATA = "cloudify.datatypes";
export const ROOT = "cloudify.nodes.Root";
export const COMPUTE = "cloudify.nodes.Compute";
export const LIFECYCLE = "cloudify.interfaces.lifecycle";
export const RELATIONSHIP_LIFECYCLE = "cloudify.interfaces.relationship_lifecycle";

export const words = (text: string): string[] => text.match(/\S+/g) ?? [];

export const each = (names: string, body: (name: string) => Plain): Section =>
  Object.fromEntries(words(names).map((name) => [name, body(name)]));

export const prefixed = (prefix: string, section: Section): Section =>
  Object.fromEntries(Object.entries(section).map(([name, body]) => [prefix + name, body]));

/**
 * Declares properties or inputs. Each word is `name` or `name:type`, and ends in `?` if it is optional. A name that
 * has a default and no type need only be in `defaults`.
 */
export function fields(declared: string, defaults: Section = {}): Section {
  const schemas: Record<string, Section> = {};
  for (const word of words(declared)) {
    const [name = "", type] = word.replace("?", "").split(":");
    schemas[name] = { type, required: word.endsWith("?") ? false : undefined };
  }
  for (const [name, value] of Object.entries(defaults)) schemas[name] = { ...schemas[name], default: value };
  return schemas;
}

export const dataType = (declared: string, defaults?: Section): Section => ({ properties: fields(declared, defaults) });

/** Operations done by functions of one module. Each word is `operation=function`, or one name that is both. */
export function operations(module: string, listed: string, inputs?: Section): Section {
  const entries = words(listed).map((word) => {
    const [operation, task = operation] = word.split("=");
    return [operation, { implementation: `${module}.${task}`, inputs }];
  });
  return Object.fromEntries(entries);
}

export const nodeType = (parent: string, properties?: Section, lifecycle?: Section): Section => ({
  derived_from: parent,
  properties,
  interfaces: lifecycle && { [LIFECYCLE]: lifecycle },
});

export const relationshipType = (parent: string, sides: { source?: Section; target?: Section } = {}): Section => ({
  derived_from: parent,
  source_interfaces: sides.source && { [RELATIONSHIP_LIFECYCLE]: sides.source },
  target_interfaces: sides.target && { [RELATIONSHIP_LIFECYCLE]: sides.target },
});

export const plugins = (names: string, executor = "central_deployment_agent"): Section =>
  each(names, () => ({ executor, install: false }));

/** Only their names matter: a blueprint may not define them again. */
export const workflows = (plugin: string, names: string): Section =>
  each(names, (name) => `${plugin}.workflows.${name}`);
