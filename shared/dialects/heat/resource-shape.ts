import type { Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { EMPTY_MAP, isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import { asMap, checkKeys, field, warnOfKeys, wrongKind } from "../shape.ts";
import type { Context } from "./context.ts";

/** A resource as written, before the template has parameter values. A key that is absent or faulty is undefined. */
export interface ParsedResource {
  readonly name: string;
  readonly at: Site;
  readonly type: string;
  readonly description: string;
  readonly condition: Document | undefined;
  readonly properties: Document | undefined;
  readonly metadata: Document | undefined;
  readonly updatePolicy: Document | undefined;
  readonly deletionPolicy: Document | undefined;
  readonly externalId: Document | undefined;
  readonly dependsOn: readonly Document<string>[];
  readonly faulty: boolean;
}

export function parseResource(name: string, written: Document, context: Context): ParsedResource {
  const { problems, version } = context;
  const subject = `The resource "${name}"`;
  const map = asMap(written, subject, problems);
  const body = map ?? { value: EMPTY_MAP, at: written.at };
  const keysValid = checkResourceKeys(body, subject, context);
  const typeKey = version.dialect.spell("type");
  if (map && !map.value.has(typeKey))
    problems.error("MissingKey", `${subject} has no ${typeKey}. Add one.`, written.at);
  if (name.includes("/")) problems.error("InvalidName", `${subject} cannot have "/" in its name.`, written.at);

  const reader = new FieldReader(name, body, context);
  const type = reader.text("type");
  const condition = reader.read("condition", "a name, a boolean or a call", isCondition);
  const properties = reader.read("properties", "a map", isMap);
  // A stray key is often a misplaced property, which would then be reported again as missing.
  const faulty = !keysValid || type === undefined || reader.hasRefused;
  return {
    name,
    at: written.at,
    type: type ?? "",
    description: reader.text("description") ?? "",
    condition,
    properties,
    metadata: reader.read("metadata", "a map", isMap),
    updatePolicy: reader.read("update_policy", "a map", isMap),
    deletionPolicy: reader.read("deletion_policy", "a string", isTextOrCall),
    externalId: reader.read("external_id", "a string", isTextOrCall),
    dependsOn: reader.names("depends_on"),
    faulty,
  };
}

function checkResourceKeys(body: Document<ValueMap>, subject: string, { version, problems }: Context): boolean {
  const check = version.dialect.strayResourceKeys === "refused" ? checkKeys : warnOfKeys;
  return check(body, version.resourceKeys, subject, problems, (key) => version.needed("resourceKeys", key)) ?? true;
}

/** A map of one key that is no call is refused when it is evaluated. */
function isTextOrCall(value: Value): boolean {
  return typeof value === "string" || (isMap(value) && value.size === 1);
}

function isCondition(value: Value): boolean {
  return typeof value === "boolean" || isTextOrCall(value);
}

function isNames(value: Value): boolean {
  return (isList(value) ? value : [value]).every((item) => typeof item === "string");
}

/** Reads the keys of one resource, given in HOT's spelling. As in Heat, a key that is present cannot be null. */
class FieldReader {
  hasRefused = false;

  constructor(
    private readonly name: string,
    private readonly body: Document<ValueMap>,
    private readonly context: Context,
  ) {}

  read(hotKey: string, expected: string, fits: (value: Value) => boolean): Document | undefined {
    const { version, problems } = this.context;
    const key = version.dialect.spell(hotKey);
    if (!this.body.value.has(key) || !version.resourceKeys.includes(key)) return undefined;
    const written = field(this.body, key);
    if (fits(written.value)) return written;
    wrongKind(`The key "${key}" of the resource "${this.name}"`, expected, written, problems);
    this.hasRefused = true;
    return undefined;
  }

  text(key: string): string | undefined {
    const written = this.read(key, "a string", (value) => typeof value === "string");
    return written && String(written.value);
  }

  names(key: string): Document<string>[] {
    const written = this.read(key, "a name or a list of names, with no functions or other values", isNames);
    if (!written) return [];
    const { value, at } = written;
    if (!isList(value)) return [{ value: String(value), at }];
    return value.map((name, index) => ({ value: String(name), at: at.child(index) }));
  }
}
