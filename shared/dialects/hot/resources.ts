import type { DeletionPolicy, ResourceDefinition } from "../../template/blueprint.ts";
import { type Site, TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { literal } from "../../template/expression.ts";
import { isUnknown } from "../../template/unknown.ts";
import { EMPTY_MAP, isList, isMap, type ValueMap } from "../../template/value.ts";
import { asMap, checkKeys, field, hint, unsupported, wrongKind } from "../shape.ts";
import type { Context } from "./context.ts";
import { FAULTY, type Parsed, parseExpression } from "./expressions.ts";
import { Dependencies, type Linker } from "./linker.ts";
import { needsVersion, type Version } from "./versions.ts";

/** A resource as written, before the template has parameter values. */
export interface ParsedResource {
  readonly name: string;
  readonly at: Site;
  readonly type: string;
  readonly description: string;
  readonly properties: Parsed;
  readonly metadata: Parsed;
  readonly updatePolicy: Parsed;
  readonly deletionPolicy: Parsed;
  readonly externalId: Parsed;
  readonly dependsOn: readonly Document<string>[];
  readonly faulty: boolean;
}

const ABSENT: Parsed = { expression: literal(null), mentions: [] };
const MALFORMED: Parsed = { expression: FAULTY, mentions: [] };

export function parseResource(name: string, written: Document, context: Context): ParsedResource {
  const { problems, version } = context;
  const subject = `The resource "${name}"`;
  const map = asMap(written, subject, problems);
  const body = map ?? { value: EMPTY_MAP, at: written.at };
  const keysValid = checkKeys(body, version.resourceKeys, subject, problems, (key) =>
    needsVersion("resourceKeys", key),
  );
  if (map && !map.value.has("type")) problems.error("MissingKey", `${subject} has no type. Add one.`, written.at);
  if (name.includes("/")) problems.error("InvalidName", `${subject} cannot have "/" in its name.`, written.at);
  const conditional = keysValid && body.value.has("condition");
  if (conditional) unsupported(`The condition of the resource "${name}"`, body.at.child("condition"), problems);

  const reader = new FieldReader(name, body, context);
  const type = reader.text("type");
  const properties = reader.expression("properties", "a map");
  return {
    name,
    at: written.at,
    type: type ?? "",
    description: reader.text("description") ?? "",
    properties,
    metadata: reader.expression("metadata", "a map"),
    updatePolicy: reader.expression("update_policy", "a map"),
    deletionPolicy: reader.expression("deletion_policy", "a string"),
    externalId: reader.expression("external_id", "a string"),
    dependsOn: reader.names("depends_on"),
    // A stray key is often a misplaced property, which would then be reported again as missing.
    faulty: !keysValid || conditional || type === undefined || properties.expression === FAULTY,
  };
}

export function linkResource(resource: ParsedResource, version: Version, linker: Linker): ResourceDefinition {
  const { name, at } = resource;
  const dependencies = new Dependencies();
  for (const { value: other, at } of resource.dependsOn) {
    if (linker.names.resources.has(other)) dependencies.names.add(other);
    else linker.problems.error("UnknownResource", `depends_on: ${linker.missing("resource", other).message}`, at);
  }
  const properties = linker.link(resource.properties, dependencies);
  const metadata = linkMap(resource.metadata, linker, dependencies);
  const updatePolicy = linkMap(resource.updatePolicy, linker, dependencies);
  const externalId = earlyText(resource.externalId, at.child("external_id"), "external_id", linker)?.text;
  return {
    name,
    at,
    type: resource.type,
    typeAt: at.child("type"),
    description: resource.description,
    properties,
    metadata,
    updatePolicy,
    propertiesAt: at.child("properties"),
    deletionPolicy: deletionPolicy(resource, version, linker),
    ...(externalId !== undefined && { externalId }),
    dependsOn: [...dependencies.names],
    undecided: resource.faulty || properties === FAULTY || !dependencies.complete,
  };
}

function linkMap(parsed: Parsed, linker: Linker, dependencies: Dependencies): Parsed["expression"] {
  const expression = linker.link(parsed, dependencies);
  return expression === FAULTY ? ABSENT.expression : expression;
}

function deletionPolicy(resource: ParsedResource, { deletionPolicies }: Version, linker: Linker): DeletionPolicy {
  const at = resource.at.child("deletion_policy");
  const written = earlyText(resource.deletionPolicy, at, "deletion_policy", linker);
  if (!written || isUnknown(written.text)) return "Delete";
  const policy = deletionPolicies.get(written.text);
  if (policy) return policy;
  const shown = written.isSecret ? "******" : written.text;
  const advice = hint(shown, deletionPolicies.keys(), linker.problems) || " Use Delete, Retain or Snapshot.";
  const message = `The resource "${resource.name}" cannot have the deletion_policy "${shown}".${advice}`;
  linker.problems.error("InvalidDeletionPolicy", message, at);
  return "Delete";
}

function earlyText(
  parsed: Parsed,
  at: Site,
  key: string,
  linker: Linker,
): { text: string; isSecret: boolean } | undefined {
  if (parsed === ABSENT) return undefined;
  return linker.problems.attempt(at, () => {
    const { value, isSecret } = linker.evaluateEarly(linker.link(parsed));
    if (value === null) return undefined;
    if (typeof value !== "string") throw new TemplateError("WrongKind", `${key} must give a string.`);
    return { text: value, isSecret };
  });
}

/** Reads the keys of one resource. As in Heat, a key that is present cannot be null. */
class FieldReader {
  constructor(
    private readonly name: string,
    private readonly body: Document<ValueMap>,
    private readonly context: Context,
  ) {}

  text(key: string): string | undefined {
    const value = this.body.value.get(key);
    if (value === undefined || typeof value === "string") return value;
    this.refuse(key, "a string");
    return undefined;
  }

  expression(key: string, expected: "a map" | "a string"): Parsed {
    if (!this.body.value.has(key)) return ABSENT;
    const written = field(this.body, key);
    const parsed = parseExpression(written, this.context);
    const fits = expected === "a map" ? isMap(written.value) : typeof written.value === "string";
    if (fits || parsed.expression.kind === "call" || parsed.expression === FAULTY) return parsed;
    this.refuse(key, expected);
    return MALFORMED;
  }

  names(key: string): Document<string>[] {
    if (!this.body.value.has(key)) return [];
    const { value, at } = field(this.body, key);
    if (typeof value === "string") return [{ value, at }];
    if (isList(value) && value.every((item) => typeof item === "string")) {
      return value.map((name, index) => ({ value: name, at: at.child(index) }));
    }
    const message = `${key} of the resource "${this.name}" must be a name or a list of names, with no functions.`;
    this.context.problems.error("WrongKind", message, at);
    return [];
  }

  private refuse(key: string, expected: string): void {
    wrongKind(
      `The key "${key}" of the resource "${this.name}"`,
      expected,
      field(this.body, key),
      this.context.problems,
    );
  }
}
